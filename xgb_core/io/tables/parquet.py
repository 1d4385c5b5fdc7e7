"""A Parquet file as columns of numbers, of true and false, or of text."""

import io

import pandas as pd
import pyarrow as pa

from xgb_core.support.errors import InputError, Notice, listing
from xgb_core.support.limits import MAX_UNPACKED_BYTES, check_size

ROW_LABELS = "__index_level_"  # how pandas names an index that has no name
# A long text that repeats is stored once, so only reading shows how much room the rows take.
ROWS_PER_BATCH = 256


def read_parquet(data: bytes, name: str, notices: list[Notice]) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile  # slow to import, and seldom needed

    too_large = InputError("table_unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES // 2**20)
    try:
        file = ParquetFile(io.BytesIO(data), page_checksum_verification=True)
        about = file.metadata
        check_size(about.num_rows, about.num_columns - 1)
        if (
            sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
            > MAX_UNPACKED_BYTES
        ):
            raise too_large
        left_out = [field.name for field in file.schema_arrow if _plain_type(field.type) is None]
        kept = [
            each for each in file.schema_arrow.names if not (each in left_out or each.startswith(ROW_LABELS))
        ]
        batches, size = [], 0
        for batch in file.iter_batches(ROWS_PER_BATCH, columns=list(dict.fromkeys(kept))):
            batches.append(pa.table([_plain(cells) for cells in batch.columns], names=batch.schema.names))
            if (size := size + batches[-1].nbytes) > MAX_UNPACKED_BYTES:
                raise too_large
        if not batches:
            raise InputError("table_empty", name=name)
        table = pa.concat_tables(batches).combine_chunks()
        table.validate(full=True)
        by_position = table.rename_columns([str(at) for at in range(table.num_columns)])  # names may repeat
        frame = by_position.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype()}.get)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("table_bad_parquet", name=name) from error
    if left_out:
        notices.append(Notice("table_nested_columns", names=listing(left_out)))
    return frame.set_axis(table.column_names, axis=1)


def _plain(cells: pa.Array) -> pa.Array:
    # By way of its digits, float32's 15.3 stays 15.3 and does not become 15.300000190734863.
    digits = cells.cast(pa.string()) if cells.type == pa.float32() else cells
    return digits.cast(_plain_type(cells.type), safe=False)


def _plain_type(kind: pa.DataType) -> pa.DataType | None:
    """Dates become text, as in every other format. None marks lists, records and raw bytes."""
    if pa.types.is_dictionary(kind):
        return _plain_type(kind.value_type)
    if pa.types.is_boolean(kind):
        return kind
    if pa.types.is_integer(kind):
        return kind if kind == pa.uint64() else pa.int64()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return pa.float64()
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    is_time = pa.types.is_temporal(kind) and not pa.types.is_duration(kind)
    return pa.large_string() if is_text or is_time else None
