(* What is proved of the service. Each word here is defined in EasyCrypt's
   library or in one of these files, which the gate pins by SHA-256:

   Kem.ec       b0db43d15254b177611dad962011c40e60fa6b96c962fe28dabbaeb1d52b6af6
   Service.ec   4fed886f46797a798b48a6239a38ea4e29953a17ade50784f4d65a30eb2075b2
   Idealised.ec ad52a407cdd05f5fc5c39bef519d28fd05adb98c883afbdb04a3bba9a7164200
   Games.ec     3187e6bf0e64b48f0f73181dde8ee0663efbff9cabb5f8949e255602ff219c53 *)
require import AllCore Distr Kem Service Idealised Games.
require Hoisting Lock Confidentiality.

lemma hoisting (C <: Client {-Policy, -Objects, -Cached}) &m :
  Pr[Run(Cached, C).main() @ &m : res] = Pr[Run(Plain, C).main() @ &m : res].
proof. exact (Hoisting.hoisting C &m). qed.

lemma locked_to_pins (I <: Intruder {-Policy, -Objects, -Cached}) &m :
  Pr[Unpinned(I).main() @ &m : res] = 0%r.
proof. exact (Lock.locked_to_pins I &m). qed.

lemma confidentiality
    (H <: Host {-Policy, -Objects, -Cached, -Held, -Test, -Replay, -Keyed, -Random,
                -Holder, -O_CCA1_Default, -O_CCA2_Default}) &m :
  (* Each draw gives a value. *)
  is_lossless dseed => is_lossless dcoins => is_lossless dsecret =>
  (* What the TA releases can be had back from the ciphertext. *)
  (forall pk r, unpack (encaps pk r).`2 = (encaps_unpacked pk r).`2) =>
  (* The host's last phase ends if its commands do. *)
  (forall (T <: Commands {-H}),
     islossless T.import_peer => islossless T.peer_public_key => islossless T.pin =>
     islossless T.unpin => islossless T.find_pinned => islossless T.lock =>
     islossless T.is_locked => islossless T.keygen => islossless T.import_key =>
     islossless T.public_key => islossless T.store_key => islossless T.load_key =>
     islossless T.delete_key => islossless T.encaps => islossless T.decaps =>
     islossless T.use => islossless T.close => islossless H(T).guess) =>
  `|Pr[RealWorld(H).main() @ &m : res] - Pr[IdealWorld(H).main() @ &m : res]|
  <= `|Pr[Cca(H).main(false) @ &m : res] - Pr[Cca(H).main(true) @ &m : res]|
   + `|Pr[Prf(Keyed, Experiment(H)).main() @ &m : res]
     - Pr[Prf(Random, Experiment(H)).main() @ &m : res]|
   + Pr[Correctness(Kem).main() @ &m : !res].
proof. by move=> a b c d e; exact (Confidentiality.confidentiality H a b c d e &m). qed.
