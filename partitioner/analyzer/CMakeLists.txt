cmake_minimum_required(VERSION 3.20)
project(partitioner C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra)

# Clang's headers take most of the time to compile, so a unity build reads them once.
option(FRONTEND_UNITY "Compile the front end as one unit" ON)
file(GLOB frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_executable(partitioner-frontend ${frontend_sources})
set_target_properties(partitioner-frontend PROPERTIES
  UNITY_BUILD ${FRONTEND_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(partitioner-frontend PRIVATE -O1)
target_compile_definitions(partitioner-frontend PRIVATE
  CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang"
  RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_link_libraries(partitioner-frontend PRIVATE clang-cpp LLVM)

# The lattice needs no LLVM, so its tests can link it alone.
option(ENGINE_UNITY "Compile the engine as a few units" ON)
file(GLOB domain_sources CONFIGURE_DEPENDS engine/domain/*.cpp)
add_library(engine-domain OBJECT ${domain_sources})
target_include_directories(engine-domain PUBLIC engine)
target_compile_options(engine-domain PUBLIC -O2)
find_library(Z3_LIBRARY z3 REQUIRED)
target_link_libraries(engine-domain PUBLIC ${Z3_LIBRARY})

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cpp)
list(REMOVE_ITEM engine_sources ${domain_sources})
add_executable(partitioner-engine ${engine_sources})
target_link_libraries(partitioner-engine PRIVATE engine-domain LLVM)

# One unit reads LLVM's headers, while the interpreter is compiled beside it.
file(GLOB llvm_sources engine/ir/*.cpp engine/Request.cpp engine/service/Output.cpp)
set_source_files_properties(${engine_sources} ${domain_sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${llvm_sources} PROPERTIES UNITY_GROUP llvm)
set_target_properties(engine-domain partitioner-engine PROPERTIES
  UNITY_BUILD ${ENGINE_UNITY} UNITY_BUILD_MODE GROUP)

# Only a checkout has the tests.
file(GLOB law_sources CONFIGURE_DEPENDS ../../tests/analysis/engine/*.cpp)
if(law_sources)
  add_executable(engine-laws EXCLUDE_FROM_ALL ${law_sources})
  set_target_properties(engine-laws PROPERTIES UNITY_BUILD ON)
  target_link_libraries(engine-laws PRIVATE engine-domain)
endif()
