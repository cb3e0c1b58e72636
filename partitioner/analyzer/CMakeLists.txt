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

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp)
if(engine_sources)
  add_executable(partitioner-engine ${engine_sources})
  target_compile_options(partitioner-engine PRIVATE -O2)
  target_link_libraries(partitioner-engine PRIVATE LLVM)
endif()
