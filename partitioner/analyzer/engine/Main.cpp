// partitioner-engine REQUEST.json: interprets linked bitcode and prints the analysis as JSON.
#include "service/Output.h"
#include "service/Tries.h"

#include <cstdlib>
#include <iostream>
#include <malloc.h>

int main(int argc, char **argv) {
  // Large vectors come and go all the time, and the kernel would clear their pages each time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  try {
    if (argc != 2)
      throw std::runtime_error("usage: partitioner-engine REQUEST.json");
    const engine::Request Req = engine::readRequest(argv[1]);
    const engine::Verdict Result = engine::analyseService(Req);
    engine::writeAnalysis(*Result.Analysis, Result.Facts);
    // This spares freeing the analysis, object by object.
    std::exit(0);
  } catch (const engine::GiveUp &Failure) {
    std::cerr << Failure.Reason << '\n';
  } catch (const std::exception &Failure) {
    std::cerr << Failure.what() << '\n';
  }
  return 2;
}
