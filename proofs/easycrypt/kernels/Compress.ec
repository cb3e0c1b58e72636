(* Compress_d and Decompress_d, for every d from 1 to 11. *)
require import AllCore IntDiv StdOrder.
from Jasmin require import JUtils JWord.
require import BArray512 Kernels Fips203 Words.
import Ring.IntID.

hoare power_of_two d0 : M.power_of_two : d = d0 /\ 0 <= d ==> res = W32.of_int (2 ^ d0).
proof.
proc; while (0 <= i <= d /\ power = W32.of_int (2 ^ i)); auto => />; last smt().
by move=> &m *; rewrite shift_left //= exprS /#.
qed.

hoare quotient n0 :
  M.quotient :
    n = W32.of_int n0 /\ 0 <= n0 < 2 ^ 27 + 2 ^ 21 /\
    q = W32.of_int 3329 /\ reciprocal = W32.of_int 40318
    ==> res = W32.of_int (n0 %/ 3329).
proof.
proc; auto => /> low high.
rewrite shift_right //= shift_right //= shift_right //=.
rewrite (modz_small n0) 1:/# (modz_small ((n0 %/ 2048 + 1) * 40318)) 1:/#.
have : (n0 %/ 2048 + 1) * 40318 %/ 65536 = n0 %/ 3329 \/
       (n0 %/ 2048 + 1) * 40318 %/ 65536 = n0 %/ 3329 + 1 by smt().
by case=> ->; congr => /#.
qed.

lemma compress_any_residue d x :
  (((x + 10 * q) * 2 ^ d + 1664) %/ q) %% 2 ^ d = compress d (x %% q).
proof.
rewrite compressE {1}(divz_eq x q).
have -> : (x %/ q * q + x %% q + 10 * q) * 2 ^ d + 1664
        = (x %/ q + 10) * 2 ^ d * q + (x %% q * 2 ^ d + 1664) by ring.
by rewrite divzMDl // modzMDl.
qed.

(* The input is any int16_t, and stands for its residue. *)
hoare compress_correct f0 d0 :
  M.jasmin_compress : f = f0 /\ d = d0 /\ 1 <= d <= 11 ==>
    forall k, 0 <= k < 256 =>
      W16.to_uint (get16 res k) = compress d0 (W16.to_sint (get16 f0 k) %% q).
proof.
proc.
while (0 <= i <= 256 /\ 1 <= d0 <= 11 /\ q = W32.of_int 3329 /\ reciprocal = W32.of_int 40318
    /\ scale = W32.of_int (2 ^ d0) /\ mask = W32.of_int (2 ^ d0 - 1)
    /\ (forall k, i <= k < 256 => get16 f k = get16 f0 k)
    /\ forall k, 0 <= k < i =>
         W16.to_uint (get16 f k) = compress d0 (W16.to_sint (get16 f0 k) %% 3329)); last first.
+ by wp; call (power_of_two d0); auto => /> /#.
wp; ecall (quotient ((W16.to_sint (get16 f0 i) + 10 * 3329) * 2 ^ d0 + 1664)).
auto => /> &m low _ d_low d_high rest finished high.
have /= range := W16.to_sint_cmp (get16 f0 i{m}); have scales := powers d0 _ => //.
rewrite rest 1:/# /sigextu32 /=; split; first smt().
move=> _ _; do split; 1,2: smt().
+ by move=> k *; rewrite get_set16E /#.
move=> k *; rewrite get_set16E 1,2:/#; case: (i{m} = k) => [<-|]; last smt().
rewrite -compress_any_residue W32.and_mod 1:/# low_16 W32.of_uintK /=.
by rewrite (modz_small _ 4294967296) 1:/# (modz_small _ 65536) /#.
qed.

hoare decompress_correct f0 d0 :
  M.jasmin_decompress :
    f = f0 /\ d = d0 /\ 1 <= d <= 11 /\
    (forall k, 0 <= k < 256 => W16.to_uint (get16 f k) < 2 ^ d) ==>
    forall k, 0 <= k < 256 =>
      W16.to_uint (get16 res k) = decompress d0 (W16.to_uint (get16 f0 k)).
proof.
proc.
while (0 <= i <= 256 /\ 1 <= d0 <= 11 /\ scale = W32.of_int (3329 * 2048 %/ 2 ^ d0)
    /\ (forall k, i <= k < 256 => get16 f k = get16 f0 k /\ W16.to_uint (get16 f0 k) < 2 ^ d0)
    /\ forall k, 0 <= k < i =>
         W16.to_uint (get16 f k) = decompress d0 (W16.to_uint (get16 f0 k))).
+ auto => /> &m low _ d_low d_high rest finished high; do split; 1,2: smt().
  + by move=> k *; rewrite get_set16E 1,2:/#; have /# := rest k.
  move=> k *; rewrite get_set16E 1,2:/#; case: (i{m} = k) => [<-|]; last smt().
  have [-> +] := rest i{m} _ => //; have [+ _] := W16.to_uint_cmp (get16 f0 i{m}).
  rewrite /zeroextu32 /= shift_right // low_16 decompressE /=.
  move: (W16.to_uint _) => y; have := powers d0 _ => //.
  by do 10! (case=> [-> /= /#|]); move=> -> /= /#.
wp; while (0 <= halved <= d /\ scale = W32.of_int (3329 * 2048 %/ 2 ^ halved)).
+ auto => /> &m *; have positive := IntOrder.expr_gt0 halved{m} 2 _ => //.
  rewrite shift_right //= modz_small 1:/# exprSr // divz_mulp /#.
auto => /> *; rewrite shift_left //=; split => [/#|halved *].
by rewrite (: halved = d0) 1:/# /=; split => [/#|f i ???? finished k *]; apply finished => /#.
qed.
