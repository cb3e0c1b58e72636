// partitioner-engine REQUEST.json: interprets linked bitcode and prints the analysis as JSON.
// With --obligations after the request, it prints what is shown of each access instead.
#include "service/Output.h"
#include "service/Service.h"

#include <iostream>

int main(int argc, char **argv) {
  try {
    const bool listsObligations = argc == 3 && argv[2] == std::string_view("--obligations");
    if (argc != 2 && !listsObligations)
      throw std::runtime_error("usage: partitioner-engine REQUEST.json [--obligations]");
    const engine::Request request = engine::readRequest(argv[1]);
    engine::World world(request);
    const std::vector<engine::EntryFacts> facts = engine::analyseService(world);
    if (listsObligations)
      engine::writeObligations(world);
    else
      engine::writeAnalysis(world, facts);
    return 0;
  } catch (const engine::GiveUp &failure) {
    std::cerr << failure.reason << '\n';
  } catch (const std::exception &failure) {
    std::cerr << failure.what() << '\n';
  }
  return 2;
}
