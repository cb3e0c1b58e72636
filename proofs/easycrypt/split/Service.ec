(* A model of the generated TA: handles, storage, the lock and the cache. *)
require import AllCore FMap Kem.

type handle, name, label, options, reply.

(* A shared secret has two uses: a confirmation tag, and HPKE's key schedule.
   The host gets the whole schedule, which is more than a context ever gives. *)
type query = [Confirm of label | Schedule of options].
op answer : secret -> query -> reply.

(* The host names the handle of each new object, which covers any allocator and
   any reuse. It may also offer a cache of its own making, in shared memory. *)
module type Commands = {
  proc import_peer(h : handle, pk : public_key) : bool
  proc peer_public_key(peer : handle) : public_key option
  proc pin(n : name, pk : public_key) : bool
  proc unpin(n : name) : bool
  proc find_pinned(h : handle, n : name) : bool
  proc lock() : unit
  proc is_locked() : bool
  proc keygen(h : handle) : public_key
  proc import_key(h : handle, seed : seed) : bool
  proc public_key(key : handle) : public_key option
  proc store_key(n : name, key : handle) : bool
  proc load_key(h : handle, n : name) : bool
  proc delete_key(n : name) : bool
  proc encaps(h peer : handle, offered : cache) : unpacked option
  proc decaps(h key : handle, c : ciphertext, offered : cache) : bool
  proc use(h : handle, q : query) : reply option
  proc close(h : handle) : unit
}.

(* The arithmetic behind the commands, with any state that it keeps by handle. *)
module type Engine = {
  proc init() : unit
  proc forget(h : handle) : unit
  proc encaps(h : handle, pk : public_key, r : coins, offered : cache) : secret * unpacked
  proc decaps(h : handle, sk : private_key, c : ciphertext, offered : cache) : secret
}.

(* A peer carries the epoch in which it was found pinned, or 0 if it was imported. *)
module Policy = {
  var peers : (handle, public_key * int) fmap
  var pins : (name, public_key) fmap
  var epoch : int
  var locked : bool
}.

op may_encapsulate (peer : (public_key * int) option) locked epoch =
  peer <> None /\ (locked => (oget peer).`2 = epoch).

(* The commands that touch no secret. They follow services/keys/keys.c. *)
module Peers (E : Engine) = {
  import var Policy

  proc reset() = {
    peers <- empty;
    pins <- empty;
    epoch <- 1;
    locked <- false;
    E.init();
  }

  proc import_peer(h : handle, pk : public_key) = {
    var ok <- !locked /\ valid pk;
    if (ok) {
      E.forget(h);
      peers.[h] <- (pk, 0);
    }
    return ok;
  }

  proc peer_public_key(peer : handle) = {
    return if peer \in peers then Some (oget peers.[peer]).`1 else None;
  }

  proc pin(n : name, pk : public_key) = {
    var ok <- !locked /\ valid pk /\ n \notin pins;
    if (ok) {
      pins.[n] <- pk;
    }
    return ok;
  }

  proc unpin(n : name) = {
    var ok <- !locked /\ n \in pins;
    if (!locked) {
      epoch <- epoch + 1;
      pins <- rem pins n;
    }
    return ok;
  }

  proc find_pinned(h : handle, n : name) = {
    var ok <- n \in pins;
    if (ok) {
      E.forget(h);
      peers.[h] <- (oget pins.[n], epoch);
    }
    return ok;
  }

  proc lock() = {
    locked <- true;
  }

  proc is_locked() = {
    return locked;
  }
}.

(* A key is its seed, so storing and loading gives one key several handles. *)
module Objects = {
  var keys : (handle, seed) fmap
  var stored : (name, seed) fmap
  var secrets : (handle, secret) fmap
}.

module Service (E : Engine) = {
  import var Policy Objects
  include Peers(E)

  proc init() = {
    reset();
    keys <- empty;
    stored <- empty;
    secrets <- empty;
  }

  proc keygen(h : handle) = {
    var seed;
    seed <$ dseed;
    E.forget(h);
    keys.[h] <- seed;
    return (derive seed).`1;
  }

  proc import_key(h : handle, seed : seed) = {
    if (!locked) {
      E.forget(h);
      keys.[h] <- seed;
    }
    return !locked;
  }

  proc public_key(key : handle) = {
    return if key \in keys then Some (derive (oget keys.[key])).`1 else None;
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
      E.forget(h);
      keys.[h] <- oget stored.[n];
    }
    return ok;
  }

  proc delete_key(n : name) = {
    var ok <- n \in stored;
    stored <- rem stored n;
    return ok;
  }

  (* This is the cut: the TA stops before the ciphertext is packed. *)
  proc encaps(h peer : handle, offered : cache) = {
    var r, k, u;
    var released <- None;
    r <$ dcoins;
    if (may_encapsulate peers.[peer] locked epoch) {
      (k, u) <@ E.encaps(peer, (oget peers.[peer]).`1, r, offered);
      secrets.[h] <- k;
      released <- Some u;
    }
    return released;
  }

  proc decaps(h key : handle, c : ciphertext, offered : cache) = {
    var k;
    var ok <- key \in keys;
    if (ok) {
      k <@ E.decaps(key, (derive (oget keys.[key])).`2, c, offered);
      secrets.[h] <- k;
    }
    return ok;
  }

  proc use(h : handle, q : query) = {
    return omap (fun k => answer k q) secrets.[h];
  }

  proc close(h : handle) = {
    E.forget(h);
    peers <- rem peers h;
    keys <- rem keys h;
    secrets <- rem secrets h;
  }
}.

(* The source, which has no cache. *)
module Plain : Engine = {
  proc init() = {}

  proc forget(h : handle) = {}

  proc encaps(h : handle, pk : public_key, r : coins, offered : cache) = {
    return encaps_unpacked pk r;
  }

  proc decaps(h : handle, sk : private_key, c : ciphertext, offered : cache) = {
    return decaps sk c;
  }
}.

(* The generated TA: a cache is filled on first use and dropped with its handle. *)
module Cached : Engine = {
  var of_peer, of_key : (handle, cache) fmap

  proc init() = {
    of_peer <- empty;
    of_key <- empty;
  }

  proc forget(h : handle) = {
    of_peer <- rem of_peer h;
    of_key <- rem of_key h;
  }

  proc encaps(h : handle, pk : public_key, r : coins, offered : cache) = {
    if (h \notin of_peer) {
      of_peer.[h] <- expand_peer pk;
    }
    return encaps_with (oget of_peer.[h]) pk r;
  }

  proc decaps(h : handle, sk : private_key, c : ciphertext, offered : cache) = {
    if (h \notin of_key) {
      of_key.[h] <- expand_key sk;
    }
    return decaps_with (oget of_key.[h]) sk c;
  }
}.
