(* A locked service encapsulates only to the keys that were pinned at the lock. *)
require import AllCore FMap Kem Service Games Hoisting.

op [opaque] is_pinned (pins : (name, public_key) fmap) pk = rng pins pk.

lemma found_is_pinned pins n : n \in pins => is_pinned pins (oget pins.[n]).
proof. by rewrite /is_pinned rngE /= => ?; exists n => /#. qed.

lemma stays_pinned pins n pk pk' :
  n \notin pins => is_pinned pins pk => is_pinned pins.[n <- pk'] pk.
proof. by rewrite /is_pinned !rngE /= => ? [n' ?]; exists n'; smt(get_setE). qed.

(* No peer is ahead of the epoch, and a peer of this epoch is still pinned. *)
op current (peers : (handle, public_key * int) fmap) pins epoch =
  0 < epoch /\
  forall h, h \in peers =>
    (oget peers.[h]).`2 <= epoch /\
    ((oget peers.[h]).`2 = epoch => is_pinned pins (oget peers.[h]).`1).

section.

declare module I <: Intruder {-Policy, -Objects, -Cached}.

local hoare never_unpinned : Unpinned(I).main : true ==> !res.
proof.
proc.
seq 4 : (Policy.locked /\ pinned = Policy.pins /\ current Policy.peers Policy.pins Policy.epoch
      /\ coherent of_peer Policy.peers Cached.of_peer).
+ inline *; wp.
  call (: current Policy.peers Policy.pins Policy.epoch
       /\ coherent of_peer Policy.peers Cached.of_peer);
    1..17: by proc; inline *; auto; rewrite /current /coherent /=;
              smt(get_setE remE found_is_pinned stays_pinned).
  by auto; smt(mem_empty).
seq 1 : #pre.
+ exlim pinned => at_lock.
  call (: Policy.locked /\ at_lock = Policy.pins /\ current Policy.peers Policy.pins Policy.epoch
       /\ coherent of_peer Policy.peers Cached.of_peer) => //;
    by proc; inline *; auto; rewrite /current /coherent /=; smt(get_setE remE found_is_pinned).
inline *; seq 5 : (#pre /\ h0 = h /\ released0 = None); first by auto.
if; last by auto.
auto => /> &m; rewrite /is_pinned => *.
split => *; exists (oget Policy.peers{m}.[peer0{m}]).`1 r{m}; smt(get_setE).
qed.

lemma locked_to_pins &m : Pr[Unpinned(I).main() @ &m : res] = 0%r.
proof. by byphoare => //; hoare; apply never_unpinned. qed.

end section.
