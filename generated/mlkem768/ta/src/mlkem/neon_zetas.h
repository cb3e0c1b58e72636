/*
 * The NTT's constants, spread over lanes as neon_ntt.c uses them. zeta[i] is
 * 17^BitRev7(i) mod q, nearest to zero.
 */
#ifndef MLKEM_NEON_ZETAS_H
#define MLKEM_NEON_ZETAS_H

#include "neon.h"

#define PAIRS(a, b, c, d) FACTOR(a, a, b, b, c, c, d, d)
#define GAMMAS(a, b, c, d) FACTOR(a, -(a), b, -(b), c, -(c), d, -(d))

/* Two layers: on whole vectors, or on transposed pairs of coefficients. */
#define STEP(a, left, right) ALL(a), ALL(left), ALL(right)
#define PAIR_STEP(a, b, c, d, a0, a1, b0, b1, c0, c1, d0, d1)                  \
	PAIRS(a, b, c, d), PAIRS(a0, b0, c0, d0), PAIRS(a1, b1, c1, d1)

/* Layers 1 to 3: zeta[1] to zeta[7]. */
static const factor outer[7] = {ALL(-1600), ALL(-749),	ALL(-40), ALL(-687),
				ALL(630),   ALL(-1432), ALL(848)};

/*
 * Layers 4 to 7 for block b of 32 coefficients: one zeta from 8 + b, two from
 * 16 + 2b, four from 32 + 4b and eight from 64 + 8b.
 */
static const factor inner[8][6] = {
	{STEP(1062, 296, -882), PAIR_STEP(289, 331, -76, -1573, 17, -568, 583,
					  -680, 1637, 723, -1041, 1100)},
	{STEP(-1410, 1339, 1476),
	 PAIR_STEP(1197, -1025, -1052, -1274, 1409, -667, -48, 233, 756, -1173,
		   -314, -279)},
	{STEP(193, -283, 56), PAIR_STEP(650, -1352, -816, 632, -1626, 1651,
					-540, -1540, -1482, 952, 1461, -642)},
	{STEP(797, -1089, 1333), PAIR_STEP(-464, 33, 1320, -1414, 939, -1021,
					   -892, -941, 733, -992, 268, 641)},
	{STEP(-543, 1426, -1235),
	 PAIR_STEP(-1010, 1435, 807, 452, 1584, -1031, -1292, -109, 375, -780,
		   -1239, 1645)},
	{STEP(-69, 535, -447), PAIR_STEP(1438, -461, 1534, -927, 1063, 319,
					 -556, 757, -1230, 561, -863, -735)},
	{STEP(569, -936, -450), PAIR_STEP(-682, -712, 1481, 648, -525, 1092,
					  403, 1026, 1143, -1179, -554, 886)},
	{STEP(-1583, -1355, 821),
	 PAIR_STEP(-855, -219, 1227, 910, -1607, 1212, -1455, 1029, -1219, -394,
		   885, -1175)},
};

/* Their inverses. Those of layer 4 are also divided by 128. */
static const factor outer_inverse[7] = {ALL(1600), ALL(40),   ALL(749),
					ALL(-848), ALL(1432), ALL(-630),
					ALL(687)};

static const factor inner_inverse[8][6] = {
	{STEP(-1210, -821, 1355),
	 PAIR_STEP(-910, -1227, 219, 855, 1175, -885, 394, 1219, -1029, 1455,
		   -1212, 1607)},
	{STEP(1478, 450, 936), PAIR_STEP(-648, -1481, 712, 682, -886, 554, 1179,
					 -1143, -1026, -403, -1092, 525)},
	{STEP(1535, 447, -535), PAIR_STEP(927, -1534, 461, -1438, 735, 863,
					  -561, 1230, -757, 556, -319, -1063)},
	{STEP(-802, 1235, -1426),
	 PAIR_STEP(-452, -807, -1435, 1010, -1645, 1239, 780, -375, 109, 1292,
		   1031, -1584)},
	{STEP(748, -1333, 1089), PAIR_STEP(1414, -1320, -33, 464, -641, -268,
					   992, -733, 941, 892, 1021, -939)},
	{STEP(-1640, -56, 283), PAIR_STEP(-632, 816, 1352, -650, 642, -1461,
					  -952, 1482, 1540, 540, -1651, 1626)},
	{STEP(-41, -1476, -1339), PAIR_STEP(1274, 1052, 1025, -1197, 279, 314,
					    1173, -756, -233, 48, 667, -1409)},
	{STEP(980, 882, -296), PAIR_STEP(1573, 76, -331, -289, -1100, 1041,
					 -723, -1637, 680, -583, 568, -17)},
};

/* The moduli X^2 - gamma: zeta[64] to zeta[127], each with both signs. */
static const factor gammas[16] = {
	GAMMAS(17, -568, 583, -680),	  GAMMAS(1637, 723, -1041, 1100),
	GAMMAS(1409, -667, -48, 233),	  GAMMAS(756, -1173, -314, -279),
	GAMMAS(-1626, 1651, -540, -1540), GAMMAS(-1482, 952, 1461, -642),
	GAMMAS(939, -1021, -892, -941),	  GAMMAS(733, -992, 268, 641),
	GAMMAS(1584, -1031, -1292, -109), GAMMAS(375, -780, -1239, 1645),
	GAMMAS(1063, 319, -556, 757),	  GAMMAS(-1230, 561, -863, -735),
	GAMMAS(-525, 1092, 403, 1026),	  GAMMAS(1143, -1179, -554, 886),
	GAMMAS(-1607, 1212, -1455, 1029), GAMMAS(-1219, -394, 885, -1175),
};

#endif
