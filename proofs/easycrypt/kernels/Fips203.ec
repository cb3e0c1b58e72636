(* The definitions of FIPS 203 that the kernels are proved against. *)
require import AllCore IntDiv List StdOrder.
import IntOrder RealOrder.

abbrev q = 3329.

(* Section 2.3: to the nearest integer, with halves going up. *)
op round (x : real) = floor (x + 1%r / 2%r).

(* Equations 4.7 and 4.8. *)
op compress (d x : int) = round ((2 ^ d)%r / q%r * x%r) %% 2 ^ d.
op decompress (d y : int) = round (q%r / (2 ^ d)%r * y%r).

(* Byte i of ByteEncode_1(f): algorithms 5 and 3. *)
op byte_encode_1 (f : int -> int) (i : int) =
  sumz (map (fun j => f (8 * i + j) * 2 ^ j) (iota_ 0 8)).

(* Coefficient i of ByteDecode_1(b): algorithms 6 and 4. *)
op byte_decode_1 (b : int -> int) (i : int) = b (i %/ 8) %/ 2 ^ (i %% 8) %% 2.

lemma round_ratio (a b : int) : 0 < b => round (a%r / b%r) = (2 * a + b) %/ (2 * b).
proof.
move=> positive; rewrite /round floorP.
have -> : a%r / b%r + 1%r / 2%r = (2 * a + b)%r / (2 * b)%r by smt().
have := divz_eq (2 * a + b) (2 * b); have : 0 <= (2 * a + b) %% (2 * b) < 2 * b by smt().
move: (2 * a + b) (2 * b) (_ %/ _) (_ %% _) => n m k r *.
rewrite ler_pdivl_mulr 1:/# ltr_pdivr_mulr /#.
qed.

lemma compressE d x : compress d x = (x * 2 ^ d + 1664) %/ q %% 2 ^ d.
proof.
rewrite /compress (: (2 ^ d)%r / q%r * x%r = (x * 2 ^ d)%r / q%r) 1:/# round_ratio //.
by congr; move: (x * 2 ^ d) => /#.
qed.

lemma decompressE d y : decompress d y = (2 * (q * y) + 2 ^ d) %/ (2 * 2 ^ d).
proof.
rewrite /decompress (: q%r / (2 ^ d)%r * y%r = (q * y)%r / (2 ^ d)%r) 1:/#.
by rewrite round_ratio 1:IntOrder.expr_gt0.
qed.
