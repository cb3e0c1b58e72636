#include "Jumps.h"

#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"

#include <vector>

using namespace clang;

namespace frontend {
namespace {

/// Numbers statements in pre-order, since those of one macro share a place in the file.
class JumpFinder {
public:
  explicit JumpFinder(const Stmt *Body) {
    walk(Body, Body);
    for (const auto &[From, Target] : Targets)
      Jumps.push_back({From, Labels.lookup(Target)});
    for (const unsigned From : Computed)
      for (const LabelDecl *Label : Addressed)
        Jumps.push_back({From, Labels.lookup(Label->getStmt())});
    llvm::copy_if(Jumps, std::back_inserter(Backward),
                  [](Edge Each) { return Each.To < Each.From; });
    llvm::sort(Backward, [](Edge Left, Edge Right) { return Left.From > Right.From; });
  }

  llvm::DenseSet<const VarDecl *> passed() const {
    llvm::DenseSet<const VarDecl *> Found;
    for (const auto &[Variable, Life] : Lives)
      if (isPassed(Life))
        Found.insert(Variable);
    return Found;
  }

private:
  struct Edge {
    unsigned From, To;
  };
  struct Lifetime {
    const Stmt *Scope = nullptr;
    unsigned Declared = 0, LastUse = 0;
  };

  bool isPassed(const Lifetime &Life) const {
    const unsigned End = Ends.lookup(Life.Scope);
    const auto InScope = [&](unsigned At) { return Life.Declared < At && At <= End; };
    unsigned Reached = End + 1; // The first statement that can run without the declaration.
    for (const Edge &Jump : Jumps)
      if (InScope(Jump.To) && !InScope(Jump.From))
        Reached = std::min(Reached, Jump.To);
    for (const Edge &Back : Backward) {
      if (Reached > End || Back.From < Reached)
        break;
      if (InScope(Back.From) && InScope(Back.To))
        Reached = std::min(Reached, Back.To);
    }
    return Reached <= Life.LastUse;
  }

  void walk(const Stmt *Statement, const Stmt *Scope) {
    const unsigned Start = ++Clock;
    note(Statement, Scope);
    const bool Opens = isa<CompoundStmt, ForStmt>(Statement);
    for (const Stmt *Child : Statement->children())
      if (Child)
        walk(Child, Opens ? Statement : Scope);
    if (Opens)
      Ends[Statement] = Clock;
    if (isa<ForStmt, WhileStmt, DoStmt>(Statement))
      Backward.push_back({Clock, Start});
  }

  void note(const Stmt *Statement, const Stmt *Scope) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Statement)) {
      if (const auto Life = Lives.find(dyn_cast<VarDecl>(Name->getDecl())); Life != Lives.end())
        Life->second.LastUse = Clock;
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(Statement)) {
      for (const Decl *Declared : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared))
          Lives[Variable] = {Scope, Clock, 0};
    } else if (isa<LabelStmt, SwitchCase>(Statement)) {
      Labels[Statement] = Clock;
    } else if (const auto *Goto = dyn_cast<GotoStmt>(Statement)) {
      Targets.emplace_back(Clock, Goto->getLabel()->getStmt());
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Statement)) {
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
           Case = Case->getNextSwitchCase())
        Targets.emplace_back(Clock, Case);
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(Statement)) {
      for (const AddrLabelExpr *Label : Asm->labels())
        Targets.emplace_back(Clock, Label->getLabel()->getStmt());
    } else if (const auto *Address = dyn_cast<AddrLabelExpr>(Statement)) {
      Addressed.push_back(Address->getLabel());
    } else if (isa<IndirectGotoStmt>(Statement)) {
      Computed.push_back(Clock);
    }
  }

  unsigned Clock = 0;
  llvm::DenseMap<const VarDecl *, Lifetime> Lives;
  llvm::DenseMap<const Stmt *, unsigned> Labels, Ends;
  std::vector<std::pair<unsigned, const Stmt *>> Targets;
  std::vector<const LabelDecl *> Addressed;
  std::vector<unsigned> Computed;
  std::vector<Edge> Jumps, Backward;
};

} // namespace

llvm::DenseSet<const VarDecl *> jumpedOver(const Stmt *Body) { return JumpFinder(Body).passed(); }

} // namespace frontend
