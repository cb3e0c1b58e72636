(* ByteEncode_1 and ByteDecode_1, between a message and its polynomial. *)
require import AllCore IntDiv List StdOrder.
from Jasmin require import JUtils JWord.
require import Kernels Fips203 Words.
require BArray32 BArray512.
import Ring.IntID.

abbrev octet (m : BArray32.t) i = W8.to_uint (BArray32.get8 m i).
abbrev coefficient (f : BArray512.t) i = W16.to_uint (BArray512.get16 f i).

hoare encode_correct f0 :
  M.jasmin_encode_message :
    f = f0 /\ (forall k, 0 <= k < 256 => coefficient f k < 2) ==>
    forall k, 0 <= k < 32 => octet res k = byte_encode_1 (fun n => coefficient f0 n) k.
proof.
proc.
while (0 <= i <= 32 /\ f = f0 /\ (forall k, 0 <= k < 256 => 0 <= coefficient f0 k < 2)
    /\ forall k, 0 <= k < i => octet m k = byte_encode_1 (fun n => coefficient f0 n) k);
  last by auto; smt(W16.to_uint_cmp).
unroll for ^while; auto => /> &m low _ bits finished high; split; first smt().
move=> k *; rewrite BArray32.get_setE //; case: (k = i{m}) => [->|]; last smt().
rewrite /zeroextu32 !shift_left //= low_8 /byte_encode_1 -iotaredE /sumz /(`<<`) /=.
rewrite (mulzC i{m}).
have bit : forall j, 0 <= j < 8 => 0 <= coefficient f0 (8 * i{m} + j) < 2.
+ by move=> j *; apply bits => /#.
by move: (bit 0) (bit 1) (bit 2) (bit 3) (bit 4) (bit 5) (bit 6) (bit 7) => /=; clear bit bits finished; smt().
qed.

hoare decode_correct m0 :
  M.jasmin_decode_message : m = m0 ==>
    forall k, 0 <= k < 256 => coefficient res k = byte_decode_1 (fun n => octet m0 n) k.
proof.
proc.
while (0 <= i <= 32 /\ m = m0
    /\ forall k, 0 <= k < 8 * i => coefficient f k = byte_decode_1 (fun n => octet m0 n) k);
  last by auto => /#.
wp; while (0 <= i < 32 /\ 0 <= j <= 8 /\ at = 8 * i + j
    /\ byte = W32.of_int (W8.to_uint (BArray32.get8 m0 i) %/ 2 ^ j)
    /\ forall k, 0 <= k < at => coefficient f k = byte_decode_1 (fun n => octet m0 n) k);
  last by auto => /> &m *; rewrite /(`<<`) /= /#.
auto => /> &m i_low i_high j_low _ finished j_high.
have /= range := W8.to_uint_cmp (BArray32.get8 m0 i{m}).
have positive := IntOrder.expr_gt0 j{m} 2 _ => //.
do split; 1..3: smt().
+ by rewrite shift_right //= modz_small 1:/# exprSr // divz_mulp.
move=> k *; rewrite BArray512.get_set16E 1,2:/#; case: (8 * i{m} + j{m} = k) => [<-|]; last smt().
rewrite (W32.and_mod 1) // low_16 W32.of_uintK /byte_decode_1 /=.
rewrite (: (8 * i{m} + j{m}) %/ 8 = i{m}) 1:/# (: (8 * i{m} + j{m}) %% 8 = j{m}) 1:/#.
by move: (_ %/ 2 ^ j{m}) => /#.
qed.
