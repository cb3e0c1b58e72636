(* The ideal service. It holds neither the key under test nor the secret under
   test: `None` stands where they would be. *)
require import AllCore FMap Kem Service.

module type Function = {
  proc at(q : query) : reply
}.

module Held = {
  var keys : (handle, seed option) fmap
  var stored : (name, seed option) fmap
  var secrets : (handle, secret option) fmap
}.

(* All that the ideal service knows of the test is public. *)
module Test = {
  var pk : public_key
  var challenge : ciphertext option
}.

(* F answers for the secret under test. O decapsulates with the key under test,
   and is never asked about the ciphertext under test. *)
module Idealised (O : Oracles_CCA) (F : Function) = {
  import var Policy Held
  include Peers(Plain)

  proc init(pk : public_key) = {
    reset();
    keys <- empty;
    stored <- empty;
    secrets <- empty;
    Test.pk <- pk;
    Test.challenge <- None;
  }

  proc keygen(h : handle) = {
    var seed;
    seed <$ dseed;
    keys.[h] <- Some seed;
    return (derive seed).`1;
  }

  proc import_key(h : handle, seed : seed) = {
    if (!locked) {
      keys.[h] <- Some seed;
    }
    return !locked;
  }

  proc public_key(key : handle) = {
    var seed <- oget keys.[key];
    var pk <- if seed = None then Test.pk else (derive (oget seed)).`1;
    return if key \in keys then Some pk else None;
  }

  proc store_key(n : name, key : handle) = {
    var ok <- key \in keys /\ n \notin stored;
    if (ok) {
      stored.[n] <- oget keys.[key];
    }
    return ok;
  }

  proc load_key(h : handle, n : name) = {
    var ok <- n \in stored;
    if (ok) {
      keys.[h] <- oget stored.[n];
    }
    return ok;
  }

  proc delete_key(n : name) = {
    var ok <- n \in stored;
    stored <- rem stored n;
    return ok;
  }

  (* The host gets nothing that it could not compute from the ciphertext. *)
  proc encaps(h peer : handle, offered : cache) = {
    var r, k, c;
    var released <- None;
    r <$ dcoins;
    if (may_encapsulate peers.[peer] locked epoch) {
      (k, c) <- encaps (oget peers.[peer]).`1 r;
      secrets.[h] <- Some k;
      released <- Some (unpack c);
    }
    return released;
  }

  proc decaps(h key : handle, c : ciphertext, offered : cache) = {
    var k;
    var ok <- key \in keys;
    if (ok) {
      if (oget keys.[key] <> None) {
        secrets.[h] <- Some (decaps (derive (oget (oget keys.[key]))).`2 c);
      } elif (Test.challenge = Some c) {
        secrets.[h] <- None;
      } else {
        k <@ O.decaps(c);
        secrets.[h] <- Some (oget k);
      }
    }
    return ok;
  }

  proc use(h : handle, q : query) = {
    var y;
    var result <- omap (fun k => answer (oget k) q) secrets.[h];
    if (secrets.[h] = Some None) {
      y <@ F.at(q);
      result <- Some y;
    }
    return result;
  }

  proc close(h : handle) = {
    peers <- rem peers h;
    keys <- rem keys h;
    secrets <- rem secrets h;
  }

  (* Only the games call the last two. They are `keygen` and `encaps` for the test. *)
  proc keygen_under_test(h : handle) = {
    keys.[h] <- None;
  }

  proc encaps_under_test(h peer : handle, c : ciphertext) = {
    var released <- None;
    Test.challenge <- Some c;
    if (may_encapsulate peers.[peer] locked epoch) {
      secrets.[h] <- None;
      released <- Some (unpack c);
    }
    return released;
  }
}.
