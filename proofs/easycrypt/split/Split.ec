(* The split theorem: telling a secret held under a handle from random is no
   easier than breaking IND-CCA. *)
require import AllCore Distr FMap Kem Service Hoisting Games.

module Cca (H : Host) = IND_CCA2_P(Kem, O_CCA1_Default, O_CCA2_Default, Simulator(H)).

(* The simulator's keys are the real ones, less the private half under test. *)
op redacted (test : handle option) (sk : private_key)
            (real simulated : (handle, public_key * private_key) fmap) =
  forall h,
    real.[h] = if test = Some h /\ h \in simulated
               then Some ((oget simulated.[h]).`1, sk)
               else simulated.[h].

lemma redacted_keygen h (key : public_key * private_key) real simulated :
  redacted None key.`2 real simulated =>
  redacted (Some h) key.`2 (rem real h).[h <- key] (rem simulated h).[h <- (key.`1, witness)].
proof.
case: key => pk sk same h'; rewrite mem_set !get_setE !remE same /= (eq_sym h).
by case: (h' = h).
qed.

(* While the challenge is honest, the simulator answers each command as the
   unsplit source does. *)
op honest (challenge : (ciphertext * secret) option) sk =
  forall c k, challenge = Some (c, k) => decaps sk c = k.

section.

declare module H <: Host {-Objects, -Cached, -Test, -Simulator, -Holder, -Ideal,
                          -O_CCA1_Default, -O_CCA2_Default}.

declare axiom guess_ends (T <: Commands {-H}) :
  islossless T.keygen => islossless T.import_key => islossless T.import_peer =>
  islossless T.public_key => islossless T.encaps => islossless T.decaps =>
  islossless T.use => islossless T.close => islossless H(T).guess.

local lemma ideal_is_cca random &m :
  Pr[Ideal(H).main(random) @ &m : res] = Pr[Cca(H).main(random) @ &m : res].
proof.
byequiv => //; proc.
inline Ideal(H).draw Kem.keygen Kem.encaps O_CCA1_Default(Kem).init O_CCA2_Default(Kem).init.
swap{2} 8 -6.
call (: ={glob H, glob Objects, glob Test, Simulator.held, k, c}
     /\ Holder.sk{1} = O_CCA2_Default.sk{2} /\ c{2} = O_CCA2_Default.c'{2} ==> ={res}).
+ proc.
  call (: ={glob Objects, glob Test} /\ Holder.sk{1} = O_CCA2_Default.sk{2}
       /\ omap fst Test.challenge{2} = Some O_CCA2_Default.c'{2});
    1..8: by proc; inline *; auto => /#.
  by inline *; auto.
auto.
call (: ={glob H, pk} /\ Holder.sk{1} = O_CCA1_Default.sk{2}
    ==> ={glob H, glob Objects, glob Test, Simulator.held}).
+ proc; inline *; wp.
  call (: ={glob Objects, glob Test} /\ Holder.sk{1} = O_CCA1_Default.sk{2});
    1..8: by proc; inline *; auto => /#.
  wp; call (: ={glob Objects, glob Test} /\ Holder.sk{1} = O_CCA1_Default.sk{2});
    1..8: by proc; inline *; auto => /#.
  by auto.
by auto => /#.
qed.

local lemma failure_is_the_kems &m :
  Pr[Ideal(H).main(false) @ &m : Ideal.failed] <= Pr[Correctness(Kem).main() @ &m : !res].
proof.
pose failure := Pr[Correctness(Kem).main() @ &m : !res].
byphoare => //; proc.
seq 1 : Ideal.failed failure 1%r _ 0%r => //; last by hoare; conseq (: _ ==> true).
call (: true ==> Ideal.failed) => //; bypr => &m' _.
by rewrite /failure; byequiv => //; proc; inline *; auto => /#.
qed.

local equiv real_is_ideal : Run(Plain, Play(H)).main ~ Ideal(H).main :
  ={glob H} /\ !random{2} ==> !Ideal.failed{2} => ={res}.
proof.
proc; inline *.
swap{1} ^seed<$ @ 0; swap{1} ^r<$ @ 1.
seq 31 44 : (={glob H, Objects.peers, Objects.secrets} /\ c{1} = Some c1{2}
          /\ (!Ideal.failed{2} => honest Test.challenge{2} Holder.sk{2})
          /\ redacted Test.key{2} Holder.sk{2} Objects.keys{1} Objects.keys{2}).
+ auto.
  call (: ={Objects.peers, Objects.secrets} /\ honest Test.challenge{2} Holder.sk{2}
       /\ redacted Test.key{2} Holder.sk{2} Objects.keys{1} Objects.keys{2});
    1..8: by proc; inline *; auto; rewrite /redacted /honest /=; smt(get_setE remE).
  wp; call (: ={Objects.peers, Objects.secrets} /\ Test.key{2} = None /\ Test.challenge{2} = None
       /\ redacted Test.key{2} Holder.sk{2} Objects.keys{1} Objects.keys{2});
    1..8: by proc; inline *; auto; rewrite /redacted /=; smt(get_setE remE).
  auto => /> *; split => *; first exact redacted_keygen.
  by rewrite mem_set get_set_sameE /redacted /honest /=; smt(remE).
wp; case (Ideal.failed{2}); last first.
+ call (: ={Objects.peers, Objects.secrets} /\ honest Test.challenge{2} Holder.sk{2}
       /\ redacted Test.key{2} Holder.sk{2} Objects.keys{1} Objects.keys{2});
    1..8: by proc; inline *; auto; rewrite /redacted /honest /=; smt(get_setE remE).
  by auto => /#.
call{1} (guess_ends (Service(Plain)) _ _ _ _ _ _ _ _); 1..8: by islossless.
call{2} (guess_ends (Service(Asking(Holder))) _ _ _ _ _ _ _ _); 1..8: by islossless.
by auto.
qed.

(* The host's view of the real TA is the simulator's output, unless the KEM fails. *)
lemma simulation &m :
  `|Pr[Run(Cached, Play(H)).main() @ &m : res] - Pr[Cca(H).main(false) @ &m : res]|
  <= Pr[Correctness(Kem).main() @ &m : !res].
proof.
rewrite (hoisting (Play(H))) -ideal_is_cca.
have := failure_is_the_kems &m.
have : Pr[Run(Plain, Play(H)).main() @ &m : res]
    <= Pr[Ideal(H).main(false) @ &m : res \/ Ideal.failed].
+ by byequiv real_is_ideal => /#.
have : Pr[Ideal(H).main(false) @ &m : res /\ !Ideal.failed]
    <= Pr[Run(Plain, Play(H)).main() @ &m : res].
+ byequiv (: ={glob H} /\ !random{1} ==> !Ideal.failed{1} => ={res}) => //; last smt().
  by symmetry; conseq real_is_ideal => /#.
have : Pr[Ideal(H).main(false) @ &m : res /\ Ideal.failed]
    <= Pr[Ideal(H).main(false) @ &m : Ideal.failed] by rewrite Pr[mu_sub].
have : Pr[Ideal(H).main(false) @ &m : res]
     = Pr[Ideal(H).main(false) @ &m : res /\ Ideal.failed]
     + Pr[Ideal(H).main(false) @ &m : res /\ !Ideal.failed] by rewrite Pr[mu_split Ideal.failed].
by rewrite Pr[mu_or]; smt(ge0_mu).
qed.

lemma split_theorem &m :
  `|Pr[Run(Cached, Play(H)).main() @ &m : res] - Pr[Ideal(H).main(true) @ &m : res]|
  <= `|Pr[Cca(H).main(false) @ &m : res] - Pr[Cca(H).main(true) @ &m : res]|
   + Pr[Correctness(Kem).main() @ &m : !res].
proof. by rewrite ideal_is_cca; have /# := simulation &m. qed.

end section.
