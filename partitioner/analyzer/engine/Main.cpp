// partitioner-engine REQUEST.json: interprets linked bitcode and prints the analysis as JSON.
#include "service/Output.h"
#include "service/Tries.h"

#include <iostream>

int main(int argc, char **argv) {
  try {
    if (argc != 2)
      throw std::runtime_error("usage: partitioner-engine REQUEST.json");
    const engine::Request Req = engine::readRequest(argv[1]);
    const engine::Verdict Result = engine::analyseService(Req);
    engine::writeAnalysis(*Result.Analysis, Result.Facts);
    return 0;
  } catch (const engine::GiveUp &Failure) {
    std::cerr << Failure.Reason << '\n';
  } catch (const std::exception &Failure) {
    std::cerr << Failure.what() << '\n';
  }
  return 2;
}
