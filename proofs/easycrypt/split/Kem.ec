(* An abstract KEM, cut where the partitioner cuts it: work that depends on a
   key alone, and the rest. Nothing is assumed of the operators. *)
require import AllCore Distr.
require KeyEncapsulationMechanisms.

type seed, coins, public_key, private_key, ciphertext, secret.

(* What is hoisted. For ML-KEM: the matrix, the decoded vectors and H(ek). *)
type cache.

op [lossless] dseed : seed distr.
op [lossless] dcoins : coins distr.
op [lossless] dsecret : secret distr.

op derive : seed -> public_key * private_key.
op expand_peer : public_key -> cache.
op expand_key : private_key -> cache.
op encaps_with : cache -> public_key -> coins -> secret * ciphertext.
op decaps_with : cache -> private_key -> ciphertext -> secret.

(* The unsplit source, which recomputes everything on each call. *)
op encaps pk r = encaps_with (expand_peer pk) pk r.
op decaps sk c = decaps_with (expand_key sk) sk c.

(* Correctness and IND-CCA are those of EasyCrypt's library. *)
clone export KeyEncapsulationMechanisms as Standard with
  type pk_t <- public_key,
  type sk_t <- private_key,
  type key_t <- secret,
  type ctxt_t <- ciphertext
proof *.

clone export IND as Indistinguishability with
  op dkeym <- fun _ => dsecret
proof *.

module Kem : Scheme = {
  proc keygen() = {
    var seed;
    seed <$ dseed;
    return derive seed;
  }

  proc encaps(pk : public_key) = {
    var r;
    r <$ dcoins;
    return encaps pk r;
  }

  proc decaps(sk : private_key, c : ciphertext) = {
    return Some (decaps sk c);
  }
}.
