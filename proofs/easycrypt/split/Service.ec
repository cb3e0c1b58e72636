(* A model of the generated TA: handles, the cache, and commands in any order. *)
require import AllCore FMap Kem.

type handle, query, reply.

(* Whatever the service computes from a shared secret: a confirmation tag, a
   sealed message, or the secret itself. *)
op answer : secret -> query -> reply.

(* The host names the handle of each new object, which covers any allocator and
   any reuse. It may also offer a cache of its own making, in shared memory. *)
module type Commands = {
  proc keygen(h : handle) : public_key
  proc import_key(h : handle, seed : seed) : unit
  proc import_peer(h : handle, pk : public_key) : unit
  proc public_key(key : handle) : public_key option
  proc encaps(h peer : handle, offered : cache) : ciphertext option
  proc decaps(h key : handle, c : ciphertext, offered : cache) : bool
  proc use(h : handle, q : query) : reply option
  proc close(h : handle) : unit
}.

(* The arithmetic behind the commands, with any state that it keeps by handle. *)
module type Engine = {
  proc init() : unit
  proc forget(h : handle) : unit
  proc encaps(h : handle, pk : public_key, r : coins, offered : cache) : secret * ciphertext
  proc decaps(h : handle, sk : private_key, c : ciphertext, offered : cache) : secret
}.

module Objects = {
  var keys : (handle, public_key * private_key) fmap
  var peers : (handle, public_key) fmap
  var secrets : (handle, secret) fmap
}.

module Service (E : Engine) = {
  import var Objects

  proc init() = {
    keys <- empty;
    peers <- empty;
    secrets <- empty;
    E.init();
  }

  proc close(h : handle) = {
    keys <- rem keys h;
    peers <- rem peers h;
    secrets <- rem secrets h;
    E.forget(h);
  }

  proc import_key(h : handle, seed : seed) = {
    close(h);
    keys.[h] <- derive seed;
  }

  proc keygen(h : handle) = {
    var seed;
    seed <$ dseed;
    import_key(h, seed);
    return (derive seed).`1;
  }

  proc import_peer(h : handle, pk : public_key) = {
    close(h);
    peers.[h] <- pk;
  }

  proc public_key(key : handle) = {
    return omap fst keys.[key];
  }

  proc hold(h : handle, k : secret) = {
    close(h);
    secrets.[h] <- k;
  }

  proc encaps(h peer : handle, offered : cache) = {
    var r, k, c;
    var result <- None;
    r <$ dcoins;
    if (peer \in peers) {
      (k, c) <@ E.encaps(peer, oget peers.[peer], r, offered);
      hold(h, k);
      result <- Some c;
    }
    return result;
  }

  proc decaps(h key : handle, c : ciphertext, offered : cache) = {
    var k;
    var known <- key \in keys;
    if (known) {
      k <@ E.decaps(key, (oget keys.[key]).`2, c, offered);
      hold(h, k);
    }
    return known;
  }

  proc use(h : handle, q : query) = {
    return omap (fun k => answer k q) secrets.[h];
  }
}.

(* The unsplit source. *)
module Plain : Engine = {
  proc init() = {}

  proc forget(h : handle) = {}

  proc encaps(h : handle, pk : public_key, r : coins, offered : cache) = {
    return encaps pk r;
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
