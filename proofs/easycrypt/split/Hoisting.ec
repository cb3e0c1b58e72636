(* No client can tell the caching TA from the source. *)
require import AllCore FMap Kem Service Games.

(* The cache invariant: what is cached for a handle is the expansion of the
   object that the handle holds now. *)
op coherent ['a] (expand : 'a -> cache) (objects : (handle, 'a) fmap) cached =
  forall h, h \in cached => h \in objects /\ oget cached.[h] = expand (oget objects.[h]).

op of_peer (peer : public_key * int) = expand_peer peer.`1.
op of_seed seed = expand_key (derive seed).`2.

section.

declare module C <: Client {-Policy, -Objects, -Cached}.

lemma hoisting &m :
  Pr[Run(Cached, C).main() @ &m : res] = Pr[Run(Plain, C).main() @ &m : res].
proof.
byequiv => //; proc.
call (: ={glob Policy, glob Objects}
     /\ coherent of_peer Policy.peers{1} Cached.of_peer{1}
     /\ coherent of_seed Objects.keys{1} Cached.of_key{1});
  1..17: by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
by inline *; auto; smt(mem_empty).
qed.

end section.
