// partitioner-engine REQUEST.json: interprets linked bitcode and prints the analysis as JSON.
#include "entry.h"

#include <iostream>

int main(int argc, char **argv) {
  try {
    if (argc != 2)
      throw std::runtime_error("usage: partitioner-engine REQUEST.json");
    const Request request = readRequest(argv[1]);
    World world(request);
    Interpreter interpreter(world);
    writeAnalysis(world, interpreter, analyseService(world, interpreter));
    return 0;
  } catch (const GiveUp &failure) {
    std::cerr << failure.reason << '\n';
  } catch (const std::exception &failure) {
    std::cerr << failure.what() << '\n';
  }
  return 2;
}
