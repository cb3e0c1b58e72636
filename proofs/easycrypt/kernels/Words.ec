(* Turns operations on words into operations on integers. *)
require import AllCore IntDiv.
from Jasmin require import JUtils JWord.

lemma shift_left a k : 0 <= k < 32 => W32.of_int a `<<` W8.of_int k = W32.of_int (a * 2 ^ k).
proof. by move=> small; rewrite W32.shl_shlw // W32.shlMP /#. qed.

lemma shift_right a k :
  0 <= k < 32 => W32.of_int a `>>` W8.of_int k = W32.of_int (a %% 4294967296 %/ 2 ^ k).
proof. by move=> small; rewrite W32.shr_shrw // W32.shrDP 1:/#. qed.

lemma low_16 a : W16.to_uint (truncateu16 (W32.of_int a)) = a %% 65536.
proof. by rewrite to_uint_truncateu16 W32.of_uintK /= /#. qed.

lemma low_8 a : W8.to_uint (truncateu8 (W32.of_int a)) = a %% 256.
proof. by rewrite to_uint_truncateu8 W32.of_uintK /= /#. qed.

lemma powers d : 1 <= d <= 11 =>
  2 ^ d = 2 \/ 2 ^ d = 4 \/ 2 ^ d = 8 \/ 2 ^ d = 16 \/ 2 ^ d = 32 \/ 2 ^ d = 64 \/
  2 ^ d = 128 \/ 2 ^ d = 256 \/ 2 ^ d = 512 \/ 2 ^ d = 1024 \/ 2 ^ d = 2048.
proof.
move=> range.
have : d = 1 \/ d = 2 \/ d = 3 \/ d = 4 \/ d = 5 \/ d = 6 \/
       d = 7 \/ d = 8 \/ d = 9 \/ d = 10 \/ d = 11 by smt().
by do 10! (case=> [-> //|]); move=> ->.
qed.
