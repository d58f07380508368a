"""Made-up students' work, for `make demo`, the benchmarks and the tests."""
