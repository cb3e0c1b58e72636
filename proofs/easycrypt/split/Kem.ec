(* An abstract KEM, cut where the partitioner cuts it. Work that depends on a key
   alone is hoisted, and the host packs ciphertexts. Nothing is assumed here. *)
require import AllCore Distr.
require KeyEncapsulationMechanisms.

type seed, coins, public_key, private_key, ciphertext, secret.

(* What is hoisted. For ML-KEM: the matrix, the decoded vectors and H(ek). *)
type cache.

(* What the TA releases for the host to pack. For ML-KEM: the compressed u and v. *)
type unpacked.

op dseed : seed distr.
op dcoins : coins distr.
op dsecret : secret distr.

op derive : seed -> public_key * private_key.
op valid : public_key -> bool.
op expand_peer : public_key -> cache.
op expand_key : private_key -> cache.
op encaps_with : cache -> public_key -> coins -> secret * unpacked.
op decaps_with : cache -> private_key -> ciphertext -> secret.
op pack : unpacked -> ciphertext.
op unpack : ciphertext -> unpacked.

(* The source, which recomputes everything on each call. *)
op encaps_unpacked pk r = encaps_with (expand_peer pk) pk r.
op encaps pk r = ((encaps_unpacked pk r).`1, pack (encaps_unpacked pk r).`2).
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
