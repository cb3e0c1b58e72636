(* The games in which the theorems are stated, and the two reductions. *)
require import AllCore FMap Kem Service Idealised.

(* Any program that drives the service and ends with a verdict. *)
module type Client (T : Commands) = {
  proc run() : bool
}.

module Run (E : Engine) (C : Client) = {
  proc main() = {
    var verdict;
    Service(E).init();
    verdict <@ C(Service(E)).run();
    return verdict;
  }
}.

(* The lock. *)

module type Intruder (T : Commands) = {
  proc provision() : unit
  (* Gives the arguments of an encapsulation. *)
  proc attack() : handle * handle * cache
}.

(* The intruder wins if the locked TA answers with anything but an encapsulation
   to a key that was pinned at the moment of the lock. *)
module Unpinned (I : Intruder) = {
  module T = Service(Cached)

  proc main() = {
    var pinned, h, peer, offered, released;
    T.init();
    I(T).provision();
    T.lock();
    pinned <- Policy.pins;
    (h, peer, offered) <@ I(T).attack();
    released <@ T.encaps(h, peer, offered);
    return released <> None /\
      !exists pk r, rng pinned pk /\
        encaps_unpacked pk r = (oget Objects.secrets.[h], oget released);
  }
}.

(* Confidentiality. *)

(* The host issues any commands in each of three phases. Between them the TA
   makes the key under test, and then encapsulates to it. *)
module type Host (T : Commands) = {
  (* Gives the handle for the key under test. *)
  proc prepare() : handle
  (* Gives the arguments of the encapsulation under test. The host must itself
     have imported or pinned the public key, to get a peer. *)
  proc choose(pk : public_key) : handle * handle * cache
  proc guess(released : unpacked option) : bool
}.

(* A peer with another key is closed, so the encapsulation to it is refused. *)
module Play (H : Host) (T : Commands) = {
  proc run() = {
    var key, pk, h, peer, offered, found, released, verdict;
    key <@ H(T).prepare();
    pk <@ T.keygen(key);
    (h, peer, offered) <@ H(T).choose(pk);
    found <@ T.peer_public_key(peer);
    if (found <> Some pk) {
      T.close(peer);
    }
    released <@ T.encaps(h, peer, offered);
    verdict <@ H(T).guess(released);
    return verdict;
  }
}.

module RealWorld (H : Host) = Run(Cached, Play(H)).

(* The same play against the ideal service, in two halves. *)
module Replay (H : Host) (O : Oracles_CCA) (F : Function) = {
  module T = Idealised(O, F)

  var h, peer : handle

  proc before(pk : public_key) = {
    var key, offered, found;
    T.init(pk);
    key <@ H(T).prepare();
    T.keygen_under_test(key);
    (h, peer, offered) <@ H(T).choose(pk);
    found <@ T.peer_public_key(peer);
    if (found <> Some pk) {
      T.close(peer);
    }
  }

  proc after(c : ciphertext) = {
    var released, verdict;
    released <@ T.encaps_under_test(h, peer, c);
    verdict <@ H(T).guess(released);
    return verdict;
  }
}.

(* The PRF game: tell `answer` under a random secret from a random function. *)
op dreply : query -> reply distr.

module type Sampled = {
  proc init() : unit
  include Function
}.

module Keyed : Sampled = {
  var k : secret

  proc init() = {
    k <$ dsecret;
  }

  proc at(q : query) = {
    return answer k q;
  }
}.

module Random : Sampled = {
  var table : (query, reply) fmap

  proc init() = {
    table <- empty;
  }

  proc at(q : query) = {
    var y;
    if (q \notin table) {
      y <$ dreply q;
      table.[q] <- y;
    }
    return oget table.[q];
  }
}.

module type Distinguisher (F : Function) = {
  proc distinguish() : bool
}.

module Prf (F : Sampled) (D : Distinguisher) = {
  proc main() = {
    var verdict;
    F.init();
    verdict <@ D(F).distinguish();
    return verdict;
  }
}.

module Holder : Oracles_CCA = {
  var sk : private_key

  proc decaps(c : ciphertext) = {
    return Some (decaps sk c);
  }
}.

(* The ciphertext under test is genuine, but its secret is thrown away. *)
module (Experiment (H : Host) : Distinguisher) (F : Function) = {
  proc distinguish() = {
    var seed, r, pk, verdict;
    seed <$ dseed;
    r <$ dcoins;
    (pk, Holder.sk) <- derive seed;
    Replay(H, Holder, F).before(pk);
    verdict <@ Replay(H, Holder, F).after((encaps pk r).`2);
    return verdict;
  }
}.

(* In the ideal world, a random function answers for the secret under test. *)
module IdealWorld (H : Host) = Prf(Random, Experiment(H)).

(* The IND-CCA adversary has only a public key, a challenge and an oracle. *)
module (Simulator (H : Host) : Adv_INDCCA2) (O : Oracles_CCA) = {
  proc scout = Replay(H, O, Keyed).before

  proc distinguish(k : secret, c : ciphertext) = {
    var verdict;
    Keyed.k <- k;
    verdict <@ Replay(H, O, Keyed).after(c);
    return verdict;
  }
}.

module Cca (H : Host) = IND_CCA2_P(Kem, O_CCA1_Default, O_CCA2_Default, Simulator(H)).
