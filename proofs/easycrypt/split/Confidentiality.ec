(* The host cannot tell the TA from a service that lacks the secret under test. *)
require import AllCore Distr FMap Kem Service Idealised Games Hoisting.

(* The real objects are the ideal ones, with `tested` put in for each `None`. *)
op [opaque smt_opaque] filled ['a, 'b] (tested : 'b) (real : ('a, 'b) fmap) (ideal : ('a, 'b option) fmap) =
  forall h, real.[h] = if h \in ideal then Some (odflt tested (oget ideal.[h])) else None.

lemma filled_empty ['a, 'b] (tested : 'b) : filled<:'a, 'b> tested empty empty.
proof. by rewrite /filled => h; rewrite mem_empty emptyE. qed.

lemma filled_set ['a, 'b] (tested : 'b) real ideal (h : 'a) x y :
  filled tested real ideal => x = odflt tested y => filled tested real.[h <- x] ideal.[h <- y].
proof. by rewrite /filled => same -> h'; rewrite mem_set !get_setE same; case: (h' = h). qed.

lemma filled_rem ['a, 'b] (tested : 'b) real ideal (h : 'a) :
  filled tested real ideal => filled tested (rem real h) (rem ideal h).
proof. by rewrite /filled => same h'; rewrite mem_rem !remE same; case: (h' = h). qed.

lemma filled_get ['a, 'b] (tested : 'b) real ideal (h : 'a) :
  filled tested real ideal =>
  real.[h] = if h \in ideal then Some (odflt tested (oget ideal.[h])) else None.
proof. by rewrite /filled => ->. qed.

lemma filled_mem ['a, 'b] (tested : 'b) real ideal (h : 'a) :
  filled tested real ideal => (h \in real) = (h \in ideal).
proof. by move=> same; rewrite (domE real) (filled_get _ _ _ h same); case: (h \in ideal). qed.

op related seed (k : secret) pair
    (real : (handle, seed) fmap * (name, seed) fmap * (handle, secret) fmap)
    (ideal : (handle, seed option) fmap * (name, seed option) fmap * (handle, secret option) fmap) =
  derive seed = pair /\
  filled seed real.`1 ideal.`1 /\ filled seed real.`2 ideal.`2 /\ filled k real.`3 ideal.`3.

op untested (secrets : (handle, secret option) fmap) = forall h, secrets.[h] <> Some None.

section.

declare module H <: Host {-Policy, -Objects, -Cached, -Held, -Test, -Replay, -Keyed, -Random,
                          -Holder, -O_CCA1_Default, -O_CCA2_Default}.

declare axiom dseed_ll : is_lossless dseed.
declare axiom dcoins_ll : is_lossless dcoins.
declare axiom dsecret_ll : is_lossless dsecret.

declare axiom packing_loses_nothing pk r : unpack (encaps pk r).`2 = (encaps_unpacked pk r).`2.

declare axiom guess_ends (T <: Commands {-H}) :
  islossless T.import_peer => islossless T.peer_public_key => islossless T.pin =>
  islossless T.unpin => islossless T.find_pinned => islossless T.lock =>
  islossless T.is_locked => islossless T.keygen => islossless T.import_key =>
  islossless T.public_key => islossless T.store_key => islossless T.load_key =>
  islossless T.delete_key => islossless T.encaps => islossless T.decaps =>
  islossless T.use => islossless T.close => islossless H(T).guess.

(* The ideal service, answering from the true secret or from a random one. *)
local module Hybrid = {
  var seed : seed
  (* The KEM itself fails to decapsulate the ciphertext under test. *)
  var failed : bool

  proc draw() = {
    var r, pk, k, c;
    seed <$ dseed;
    r <$ dcoins;
    (pk, Holder.sk) <- derive seed;
    (k, c) <- encaps pk r;
    failed <- decaps Holder.sk c <> k;
    return (pk, k, c);
  }

  proc main(random : bool) = {
    var pk, k, k', c, verdict;
    (pk, k, c) <@ draw();
    k' <$ dsecret;
    Keyed.k <- if random then k' else k;
    Replay(H, Holder, Keyed).before(pk);
    verdict <@ Replay(H, Holder, Keyed).after(c);
    return verdict;
  }
}.

local lemma hybrid_is_rekeyed &m :
  Pr[Hybrid.main(true) @ &m : res] = Pr[Prf(Keyed, Experiment(H)).main() @ &m : res].
proof.
byequiv => //; proc; inline Hybrid.draw Keyed.init Experiment(H, Keyed).distinguish.
swap{1} ^k'<$ @ 0; wp.
call (: ={arg, glob H, glob Policy, glob Held, glob Test, Replay.h, Replay.peer, Keyed.k, Holder.sk}
    ==> ={res}); first by sim.
call (: ={arg, glob H, Keyed.k, Holder.sk}
    ==> ={glob H, glob Policy, glob Held, glob Test, Replay.h, Replay.peer}); first by sim.
by auto.
qed.

local lemma hybrid_is_cca random &m :
  Pr[Hybrid.main(random) @ &m : res] = Pr[Cca(H).main(random) @ &m : res].
proof.
byequiv => //; proc.
inline Hybrid.draw Kem.keygen Kem.encaps O_CCA1_Default(Kem).init O_CCA2_Default(Kem).init
       Simulator(H, O_CCA2_Default(Kem)).distinguish.
swap{2} ^r<$ @ 1; swap{2} ^k'<$ @ 2; wp.
call (: ={glob H, glob Policy, glob Held, glob Test, Replay.h, Replay.peer, Keyed.k, c}
     /\ Holder.sk{1} = O_CCA2_Default.sk{2} /\ c{2} = O_CCA2_Default.c'{2} ==> ={res}).
+ proc.
  call (: ={glob Policy, glob Held, glob Test, Keyed.k} /\ Holder.sk{1} = O_CCA2_Default.sk{2}
       /\ Test.challenge{2} = Some O_CCA2_Default.c'{2});
    1..17: by proc; inline *; auto => /#.
  by inline *; auto.
wp.
(* The simulator has no secret yet, but no handle stands for one either. *)
call (: ={glob H, pk} /\ Holder.sk{1} = O_CCA1_Default.sk{2}
    ==> ={glob H, glob Policy, glob Held, glob Test, Replay.h, Replay.peer}).
+ proc; inline *; wp.
  call (: ={glob Policy, glob Held, glob Test} /\ Holder.sk{1} = O_CCA1_Default.sk{2}
       /\ Test.challenge{1} = None /\ untested Held.secrets{1});
    1..17: by proc; inline *; auto; rewrite /untested /=; smt(get_setE remE).
  wp.
  call (: ={glob Policy, glob Held, glob Test} /\ Holder.sk{1} = O_CCA1_Default.sk{2}
       /\ Test.challenge{1} = None /\ untested Held.secrets{1});
    1..17: by proc; inline *; auto; rewrite /untested /=; smt(get_setE remE).
  by auto; smt(emptyE).
by auto => /#.
qed.

local lemma failure_is_the_kems &m :
  Pr[Hybrid.main(false) @ &m : Hybrid.failed] <= Pr[Correctness(Kem).main() @ &m : !res].
proof.
pose failure := Pr[Correctness(Kem).main() @ &m : !res].
byphoare => //; proc.
seq 1 : Hybrid.failed failure 1%r _ 0%r => //; last by hoare; conseq (: _ ==> true).
call (: true ==> Hybrid.failed) => //; bypr => &m' _.
by rewrite /failure; byequiv => //; proc; inline *; auto => /#.
qed.

(* This is the step that a leak from any command breaks. *)
local equiv real_is_hybrid : Run(Plain, Play(H)).main ~ Hybrid.main :
  ={glob H} /\ !random{2} ==> !Hybrid.failed{2} => ={res}.
proof.
proc; inline *.
swap{1} ^seed<$ @ 0; swap{1} ^r<$ @ 1.
seq 15 23 : (={glob H} /\ (pk, h, peer){1} = (pk1, Replay.h, Replay.peer){2}
       /\ encaps pk{1} r{1} = (Keyed.k, c){2}
       /\ (!Hybrid.failed => decaps Holder.sk c = Keyed.k){2} /\ ={glob Policy}
       /\ related Hybrid.seed{2} Keyed.k{2} (Test.pk, Holder.sk){2}
                  (Objects.keys, Objects.stored, Objects.secrets){1}
                  (Held.keys, Held.stored, Held.secrets){2}).
+ call (: Test.challenge{2} = None /\ ={glob Policy}
       /\ related Hybrid.seed{2} Keyed.k{2} (Test.pk, Holder.sk){2}
                  (Objects.keys, Objects.stored, Objects.secrets){1}
                  (Held.keys, Held.stored, Held.secrets){2});
    1..17: by proc; inline *; auto; rewrite /related /=;
              smt(filled_set filled_rem filled_get filled_mem packing_loses_nothing).
  wp.
  call (: Test.challenge{2} = None /\ ={glob Policy}
       /\ related Hybrid.seed{2} Keyed.k{2} (Test.pk, Holder.sk){2}
                  (Objects.keys, Objects.stored, Objects.secrets){1}
                  (Held.keys, Held.stored, Held.secrets){2});
    1..17: by proc; inline *; auto; rewrite /related /=;
              smt(filled_set filled_rem filled_get filled_mem packing_loses_nothing).
  wp; rnd{2}; auto => />; rewrite dsecret_ll /=.
  smt(filled_empty filled_set).
seq 3 3 : (#pre /\ (peer \in Policy.peers => (oget Policy.peers.[peer]).`1 = pk){1}).
+ by auto => />; smt(mem_rem filled_rem).
seq 6 8 : (={glob H, released} /\ Test.challenge{2} = Some c{2}
       /\ (!Hybrid.failed => decaps Holder.sk c = Keyed.k){2} /\ ={glob Policy}
       /\ related Hybrid.seed{2} Keyed.k{2} (Test.pk, Holder.sk){2}
                  (Objects.keys, Objects.stored, Objects.secrets){1}
                  (Held.keys, Held.stored, Held.secrets){2}).
+ by auto => />; smt(filled_set packing_loses_nothing).
wp; case (Hybrid.failed{2}); last first.
+ call (: (decaps Holder.sk (oget Test.challenge) = Keyed.k){2} /\ ={glob Policy}
       /\ related Hybrid.seed{2} Keyed.k{2} (Test.pk, Holder.sk){2}
                  (Objects.keys, Objects.stored, Objects.secrets){1}
                  (Held.keys, Held.stored, Held.secrets){2});
    1..17: by proc; inline *; auto; rewrite /related /=;
              smt(filled_set filled_rem filled_get filled_mem packing_loses_nothing).
  by auto => /#.
call{1} (guess_ends (Service(Plain)) _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
  1..17: by islossless; smt(dseed_ll dcoins_ll).
call{2} (guess_ends (Idealised(Holder, Keyed)) _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _);
  1..17: by islossless; smt(dseed_ll dcoins_ll).
by auto.
qed.

local lemma simulation &m :
  `|Pr[RealWorld(H).main() @ &m : res] - Pr[Hybrid.main(false) @ &m : res]|
  <= Pr[Correctness(Kem).main() @ &m : !res].
proof.
rewrite (hoisting (Play(H))).
have := failure_is_the_kems &m.
have : Pr[Run(Plain, Play(H)).main() @ &m : res]
    <= Pr[Hybrid.main(false) @ &m : res \/ Hybrid.failed].
+ by byequiv real_is_hybrid => /#.
have : Pr[Hybrid.main(false) @ &m : res /\ !Hybrid.failed]
    <= Pr[Run(Plain, Play(H)).main() @ &m : res].
+ byequiv (: ={glob H} /\ !random{1} ==> !Hybrid.failed{1} => ={res}) => //; last smt().
  by symmetry; conseq real_is_hybrid => /#.
have : Pr[Hybrid.main(false) @ &m : res /\ Hybrid.failed]
    <= Pr[Hybrid.main(false) @ &m : Hybrid.failed] by rewrite Pr[mu_sub].
have : Pr[Hybrid.main(false) @ &m : res]
     = Pr[Hybrid.main(false) @ &m : res /\ Hybrid.failed]
     + Pr[Hybrid.main(false) @ &m : res /\ !Hybrid.failed] by rewrite Pr[mu_split Hybrid.failed].
by rewrite Pr[mu_or]; smt(ge0_mu).
qed.

lemma confidentiality &m :
  `|Pr[RealWorld(H).main() @ &m : res] - Pr[IdealWorld(H).main() @ &m : res]|
  <= `|Pr[Cca(H).main(false) @ &m : res] - Pr[Cca(H).main(true) @ &m : res]|
   + `|Pr[Prf(Keyed, Experiment(H)).main() @ &m : res]
     - Pr[Prf(Random, Experiment(H)).main() @ &m : res]|
   + Pr[Correctness(Kem).main() @ &m : !res].
proof. by rewrite -!hybrid_is_cca hybrid_is_rekeyed; have /# := simulation &m. qed.

end section.
