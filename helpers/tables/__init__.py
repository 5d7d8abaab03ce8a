"""The steps behind `load_scores`: find the table, choose its columns, and read their cells."""
