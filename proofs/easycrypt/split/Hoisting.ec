(* No client can tell the caching TA from the unsplit source. *)
require import AllCore FMap Kem Service.

(* The cache invariant: what is cached for a handle is the expansion of the
   object that the handle holds now. *)
op coherent ['a] (expand : 'a -> cache) (objects : (handle, 'a) fmap) cached =
  forall h, h \in cached => h \in objects /\ oget cached.[h] = expand (oget objects.[h]).

section.

declare module C <: Client {-Objects, -Cached}.

lemma hoisting &m :
  Pr[Run(Cached, C).main() @ &m : res] = Pr[Run(Plain, C).main() @ &m : res].
proof.
byequiv => //; proc.
call (: ={glob Objects}
     /\ coherent expand_peer Objects.peers{1} Cached.of_peer{1}
     /\ coherent (fun (key : public_key * _) => expand_key key.`2) Objects.keys{1} Cached.of_key{1}).
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
+ by proc; auto.
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
+ by proc; auto.
+ by proc; inline *; auto; rewrite /coherent /=; smt(get_setE remE).
by inline *; auto; smt(mem_empty).
qed.

end section.
