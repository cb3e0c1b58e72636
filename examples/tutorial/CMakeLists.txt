# Builds the vault's TA and a program that uses it, as part of a project's own CMake build.
#
#   cmake -B out -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
#         -DTA_DEV_KIT_DIR=... -DCMAKE_PREFIX_PATH=<the folder of libteec's include/ and lib/>
cmake_minimum_required(VERSION 3.19)
project(use_vault C)

set(TA_DEV_KIT_DIR "$ENV{TA_DEV_KIT_DIR}" CACHE PATH "OP-TEE's dev kit")
set(TA_CROSS_COMPILE aarch64-linux-gnu- CACHE STRING "The prefix of the TA's compiler")
find_program(PARTITIONER partitioner REQUIRED)

# The sources decide which files the halves have, so a change to one configures again.
set(vault "${CMAKE_CURRENT_BINARY_DIR}/generated/vault")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  vault.split vault.c lib/siphash.c lib/siphash.h)
execute_process(COMMAND "${PARTITIONER}" generate vault.split -o "${vault}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

add_subdirectory("${vault}/host" host)
add_executable(use_vault use_vault.c)
target_link_libraries(use_vault PRIVATE vault)

add_custom_target(vault_ta ALL VERBATIM
  COMMAND make -C "${vault}/ta" "O=${CMAKE_CURRENT_BINARY_DIR}/ta"
    "TA_DEV_KIT_DIR=${TA_DEV_KIT_DIR}" "CROSS_COMPILE=${TA_CROSS_COMPILE}")
