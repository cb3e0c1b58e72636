// engine-laws: prints a line for each law, and one for each of its planted faults. The fields are
// the law, the fault if any, and a counterexample if one was found, with tabs between them.
#include "Laws.h"

#include <iostream>

int main() {
  using namespace engine::laws;
  for (const std::vector<Law> &Group : {latticeLaws(), transferLaws(), numberLaws()})
    for (const Law &Each : Group) {
      Trial Real{};
      std::cout << Each.Name << "\t\t" << Each.Check(Real).value_or("") << '\n';
      for (const Fault &Planted : Each.Faults) {
        Trial Faulty{};
        Planted.Plant(Faulty.Ops);
        std::cout << Each.Name << '\t' << Planted.Name << '\t' << Each.Check(Faulty).value_or("")
                  << '\n';
      }
    }
}
