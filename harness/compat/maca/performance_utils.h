// The MACA contest's throughput figures and tables.
#pragma once

#include <cstdio>
#include <iomanip>
#include <iostream>
#include <string>

class PerformanceCalculator {
 public:
  struct ReduceSumMetrics {
    double throughput_gps;
  };
  struct SortPairMetrics {
    double throughput_gps;
  };
  struct TopkPairMetrics {
    double throughput_gps;
  };

  static ReduceSumMetrics calculateReduceSum(int size, float ms) { return {rate(size, ms)}; }
  static SortPairMetrics calculateSortPair(int size, float ms) { return {rate(size, ms)}; }
  static TopkPairMetrics calculateTopkPair(int size, int /*k*/, float ms) { return {rate(size, ms)}; }

 private:
  static double rate(int size, float ms) { return size / (ms * 1e6); }
};

class PerformanceDisplay {
  using Calculator = PerformanceCalculator;

 public:
  static void printReduceSumHeader() { std::printf("\nReduceSum, float\n%12s%14s%14s\n", "size", "ms", "G/s"); }
  static void printSortPairHeader() {
    std::printf("\nSortPair, float keys and uint32_t values\n");
    printColumns("size");
  }
  static void printTopkPairHeader() { std::printf("\nTopkPair, float keys and uint32_t values\n"); }
  static void printTopkPairDataHeader() { printColumns("k"); }

  static void printReduceSumData(int size, float ms, const Calculator::ReduceSumMetrics& metrics) {
    std::printf("%12d%14.3f%14.3f\n", size, ms, metrics.throughput_gps);
  }
  static void printSortPairData(int size, float asc_ms, float desc_ms, const Calculator::SortPairMetrics& asc,
                                const Calculator::SortPairMetrics& desc) {
    printRow(size, asc_ms, desc_ms, asc.throughput_gps, desc.throughput_gps);
  }
  static void printTopkPairData(int k, float asc_ms, float desc_ms, const Calculator::TopkPairMetrics& asc,
                                const Calculator::TopkPairMetrics& desc) {
    printRow(k, asc_ms, desc_ms, asc.throughput_gps, desc.throughput_gps);
  }
  static void printSavedMessage(const std::string& file) { std::printf("\nThe figures are in %s\n", file.c_str()); }

 private:
  static void printColumns(const char* first) {
    std::printf("%12s%14s%14s%14s%14s\n", first, "asc ms", "desc ms", "asc G/s", "desc G/s");
  }
  static void printRow(int first, float asc_ms, float desc_ms, double asc_rate, double desc_rate) {
    std::printf("%12d%14.3f%14.3f%14.3f%14.3f\n", first, asc_ms, desc_ms, asc_rate, desc_rate);
  }
};
