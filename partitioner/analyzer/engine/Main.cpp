// partitioner-engine REQUEST.json: interprets linked bitcode and prints the analysis as JSON.
// With --obligations after the request, it prints what is shown of each access instead.
#include "service/Output.h"
#include "service/Service.h"

#include <iostream>

int main(int argc, char **argv) {
  try {
    const bool ListsObligations = argc == 3 && argv[2] == std::string_view("--obligations");
    if (argc != 2 && !ListsObligations)
      throw std::runtime_error("usage: partitioner-engine REQUEST.json [--obligations]");
    const engine::Request Req = engine::readRequest(argv[1]);
    engine::World W(Req);
    const std::vector<engine::EntryFacts> Facts = engine::analyseService(W);
    if (ListsObligations)
      engine::writeObligations(W);
    else
      engine::writeAnalysis(W, Facts);
    return 0;
  } catch (const engine::GiveUp &Failure) {
    std::cerr << Failure.Reason << '\n';
  } catch (const std::exception &Failure) {
    std::cerr << Failure.what() << '\n';
  }
  return 2;
}
