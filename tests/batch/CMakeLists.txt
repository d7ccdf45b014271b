rubble_add_tests(batch rubble_batch)
