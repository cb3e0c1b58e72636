(* The games of the split theorem, and the simulator. *)
require import AllCore FMap Kem Service.

(* The host issues any commands in each of three phases. Between them the TA
   makes the key under test, and then encapsulates to it. *)
module type Host (T : Commands) = {
  (* Gives the handle for the key under test. *)
  proc prepare() : handle
  (* Gives the handles for the peer and the secret under test, and an offer. *)
  proc choose(pk : public_key) : handle * handle * cache
  proc guess(c : ciphertext option) : bool
}.

(* Run(Cached, Play(H)) is the real world: the TA, with nothing replaced. *)
module Play (H : Host) (T : Commands) = {
  proc run() = {
    var key, peer, held, offered, pk, c, verdict;
    key <@ H(T).prepare();
    pk <@ T.keygen(key);
    (peer, held, offered) <@ H(T).choose(pk);
    T.import_peer(peer, pk);
    c <@ T.encaps(held, peer, offered);
    verdict <@ H(T).guess(c);
    return verdict;
  }
}.

module Test = {
  (* The handle of the key under test, while it is open. *)
  var key : handle option
  (* The ciphertext under test, and the secret that stands for it. *)
  var challenge : (ciphertext * secret) option
}.

(* Asks O about the key under test, and never reads that key's private half. *)
module Asking (O : Oracles_CCA) : Engine = {
  proc init() = {
    Test.key <- None;
    Test.challenge <- None;
  }

  proc forget(h : handle) = {
    if (Test.key = Some h) {
      Test.key <- None;
    }
  }

  proc encaps = Plain.encaps

  proc decaps(h : handle, sk : private_key, c : ciphertext, offered : cache) = {
    var k;
    if (Test.key <> Some h) {
      k <- Some (decaps sk c);
    } elif (omap fst Test.challenge = Some c) {
      k <- omap snd Test.challenge;
    } else {
      k <@ O.decaps(c);
    }
    return oget k;
  }
}.

(* Makes the host's whole view from the public key, one ciphertext with its
   secret, and a decapsulation oracle. It is an IND-CCA adversary. *)
module (Simulator (H : Host) : Adv_INDCCA2) (O : Oracles_CCA) = {
  module T = Service(Asking(O))

  var held : handle

  proc scout(pk : public_key) = {
    var key, peer, offered;
    T.init();
    key <@ H(T).prepare();
    T.close(key);
    Objects.keys.[key] <- (pk, witness);
    Test.key <- Some key;
    (peer, held, offered) <@ H(T).choose(pk);
    T.import_peer(peer, pk);
  }

  proc distinguish(k : secret, c : ciphertext) = {
    var verdict;
    T.hold(held, k);
    Test.challenge <- Some (c, k);
    verdict <@ H(T).guess(Some c);
    return verdict;
  }
}.

module Holder : Oracles_CCA = {
  var sk : private_key

  proc decaps(c : ciphertext) = {
    return Some (decaps sk c);
  }
}.

(* The ideal world: the secret under test is kept, or drawn at random. Both of
   its ends get the same one: the handle from encaps, and any from decaps. *)
module Ideal (H : Host) = {
  (* The KEM itself fails to decapsulate the ciphertext under test. *)
  var failed : bool

  proc draw() = {
    var seed, r, pk, k, c;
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
    Simulator(H, Holder).scout(pk);
    k' <$ dsecret;
    verdict <@ Simulator(H, Holder).distinguish(if random then k' else k, c);
    return verdict;
  }
}.
