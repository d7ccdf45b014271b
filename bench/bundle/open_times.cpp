// Prints, as JSON, the median milliseconds to open a bundle in each tier, and the memory that each keeps.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>

#include "bundle/view.h"

namespace {

constexpr size_t kOpenings = 9;

void print_tier(const std::vector<uint8_t>& bytes, const std::string& name, rubble_tier tier) {
  std::vector<double> times;
  size_t memory = 0;
  while (times.size() < kOpenings) {
    const auto start = std::chrono::steady_clock::now();
    memory = rubble::OpenedBundle(bytes, tier).memory_size;
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  std::cout << '"' << name << " ms\": " << times[kOpenings / 2] << ", \"" << name << " bytes\": " << memory;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: open_times BUNDLE");
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  std::cout << '{';
  print_tier(bytes, "whole", RUBBLE_TIER_WHOLE);
  std::cout << ", ";
  print_tier(bytes, "intact", RUBBLE_TIER_INTACT);
  std::cout << "}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
