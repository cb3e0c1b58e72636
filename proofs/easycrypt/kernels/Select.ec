(* The comparison and the conditional move of algorithm 18, lines 9 and 10. *)
require import AllCore IntDiv.
from Jasmin require import JUtils JWord.
require import Kernels Words.
require BArray32 BArray768 BArray1088 BArray1568.

op flag (condition : bool) = W32.of_int (if condition then 255 else 0).

lemma widen_xor (x y : W8.t) : zeroextu32 x `^` zeroextu32 y = zeroextu32 (x `^` y).
proof. by apply W32.wordP => i _; rewrite /= !zeroextu32_bit /=; case: (0 <= i < 8). qed.

lemma widen_or (x y : W8.t) : zeroextu32 x `|` zeroextu32 y = zeroextu32 (x `|` y).
proof. by apply W32.wordP => i _; rewrite /= !zeroextu32_bit /=; case: (0 <= i < 8). qed.

lemma widen_and (x y : W8.t) : zeroextu32 x `&` zeroextu32 y = zeroextu32 (x `&` y).
proof. by apply W32.wordP => i _; rewrite /= !zeroextu32_bit /=; case: (0 <= i < 8). qed.

lemma move_byte (old new : W8.t) condition :
  truncateu8 (zeroextu32 old `^` ((zeroextu32 new `^` zeroextu32 old) `&` flag condition))
  = if condition then new else old.
proof.
have -> : flag condition = zeroextu32 (if condition then W8.onew else W8.zero).
+ by rewrite /flag /zeroextu32; case: condition => _; rewrite ?W8.to_uint_onew.
rewrite widen_xor widen_and widen_xor W8.to_uint_eq /zeroextu32 low_8.
rewrite (W8.to_uint_mod) -W8.to_uint_eq.
by apply W8.wordP => i range; case: condition => _ /=; rewrite ?range /#.
qed.

hoare move_if_correct before new condition :
  M.jasmin_move_if : target = before /\ source = new /\ mask = flag condition
    ==> res = if condition then new else before.
proof.
proc.
while (0 <= i <= 32 /\ source = new /\ mask = flag condition
    /\ forall k, 0 <= k < 32 => BArray32.get8 target k
         = if k < i /\ condition then BArray32.get8 new k else BArray32.get8 before k).
+ by auto => /> &m *; rewrite move_byte; smt(BArray32.get_setE).
by auto => />; split => *; [smt() | apply BArray32.ext_eq => /#].
qed.

(* The accumulator is a byte, which is zero while all has been the same. *)
op [opaque] accumulated (difference : W32.t) (same : bool) =
  exists (x : W8.t), difference = zeroextu32 x /\ (x = W8.zero <=> same).

lemma accumulate_none same : same => accumulated W32.zero same.
proof. by rewrite /accumulated => ->; exists W8.zero; rewrite /zeroextu32. qed.

lemma accumulate difference (same same' : bool) (x y : W8.t) :
  accumulated difference same => (same' <=> same /\ x = y) =>
  accumulated (difference `|` (zeroextu32 x `^` zeroextu32 y)) same'.
proof.
rewrite /accumulated => -[z [-> <-]] ->; exists (z `|` (x `^` y)); rewrite widen_xor widen_or /=.
by rewrite !W8.wordP /= /#.
qed.

lemma verdict difference (same equal : bool) :
  accumulated difference same => (same <=> equal) =>
  (-difference) `>>` W8.of_int 24 = flag (!equal).
proof.
rewrite /accumulated => -[x [-> <-]] <-; have /= range := W8.to_uint_cmp x.
by rewrite /zeroextu32 /flag /= -W32.of_intN shift_right //= W8.to_uint_eq /=; congr => /#.
qed.

hoare differ_512_correct a0 b0 :
  M.jasmin_512__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof.
proc; wp.
while (0 <= i <= 768 /\ accumulated difference
         (forall k, 0 <= k < i => BArray768.get8 a k = BArray768.get8 b k)); auto => />.
+ by move=> &m ? _ so_far ?; split; [smt() | apply (accumulate _ _ _ _ _ so_far) => /#].
split => [|difference i ??? so_far]; first by apply accumulate_none => /#.
apply (verdict _ _ (a0 = b0) so_far); split => [same|-> //].
by apply BArray768.ext_eq => k *; apply same => /#.
qed.

hoare differ_768_correct a0 b0 :
  M.jasmin_768__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof.
proc; wp.
while (0 <= i <= 1088 /\ accumulated difference
         (forall k, 0 <= k < i => BArray1088.get8 a k = BArray1088.get8 b k)); auto => />.
+ by move=> &m ? _ so_far ?; split; [smt() | apply (accumulate _ _ _ _ _ so_far) => /#].
split => [|difference i ??? so_far]; first by apply accumulate_none => /#.
apply (verdict _ _ (a0 = b0) so_far); split => [same|-> //].
by apply BArray1088.ext_eq => k *; apply same => /#.
qed.

hoare differ_1024_correct a0 b0 :
  M.jasmin_1024__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof.
proc; wp.
while (0 <= i <= 1568 /\ accumulated difference
         (forall k, 0 <= k < i => BArray1568.get8 a k = BArray1568.get8 b k)); auto => />.
+ by move=> &m ? _ so_far ?; split; [smt() | apply (accumulate _ _ _ _ _ so_far) => /#].
split => [|difference i ??? so_far]; first by apply accumulate_none => /#.
apply (verdict _ _ (a0 = b0) so_far); split => [same|-> //].
by apply BArray1568.ext_eq => k *; apply same => /#.
qed.
