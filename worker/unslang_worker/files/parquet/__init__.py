"""Parquet files, a row group at a time. All of this needs the extra `parquet`."""
