#include "protocol/writer.h"

#include <string.h>

void wire_writer_clear(wire_writer *writer) {
    writer->bytes.count = writer->loans.count = 0;
    writer->failed = false;
}

void wire_writer_deinit(wire_writer *writer) {
    array_deinit(&writer->bytes);
    array_deinit(&writer->loans);
}

void wire_loan_replace(wire_loan *loan, size_t offset) {
    loan->replaced = true;
    loan->stand_in = wire_stand_in_for((wire_range){offset, loan->bytes.size});
}

static wire_span loan_piece(const wire_loan *loan) {
    return loan->replaced ? (wire_span){&loan->stand_in, sizeof loan->stand_in} : loan->bytes;
}

static size_t dropped_head(const wire_loan *loan) {
    return loan->replaced ? loan->head_size : 0;
}

size_t wire_writer_piece_count(const wire_writer *writer) {
    return 2 * writer->loans.count + 1;
}

wire_span wire_writer_piece(const wire_writer *writer, size_t index) {
    size_t loan = index / 2;
    const wire_loan *loans = writer->loans.items;
    if (index % 2) return loan_piece(&loans[loan]);
    size_t start = loan ? loans[loan - 1].position : 0, end = writer->bytes.count;
    if (loan < writer->loans.count) end = loans[loan].position - dropped_head(&loans[loan]);
    return (wire_span){start < end ? writer->bytes.items + start : NULL, end - start};
}

size_t wire_writer_size(const wire_writer *writer) {
    size_t size = writer->bytes.count;
    array_each(loan, &writer->loans) size += loan_piece(loan).size - dropped_head(loan);
    return size;
}

size_t wire_writer_copy(const wire_writer *writer, void *to) {
    size_t filled = 0;
    for (size_t i = 0; i < wire_writer_piece_count(writer); i++) {
        wire_span piece = wire_writer_piece(writer, i);
        if (piece.data && piece.size) memcpy((char *)to + filled, piece.data, piece.size);
        filled += piece.size;
    }
    return filled;
}

size_t wire_writer_rest(const wire_writer *writer, size_t skip, wire_span *pieces, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i < wire_writer_piece_count(writer) && count < most; i++) {
        wire_span piece = wire_writer_piece(writer, i);
        if (skip < piece.size)
            pieces[count++] = (wire_span){(const char *)piece.data + skip, piece.size - skip};
        skip -= MIN(skip, piece.size);
    }
    return count;
}

static int append_to_head(void *context, const char *bytes, size_t size) {
    wire_bin_head *head = context;
    memcpy(head->bytes + head->size, bytes, size);
    head->size += size;
    return 0;
}

wire_bin_head wire_bin_head_for(size_t size) {
    wire_bin_head head = {0};
    msgpack_pack_bin(&(msgpack_packer){&head, append_to_head}, size);
    return head;
}

static int append(void *context, const char *bytes, size_t size) {
    wire_writer *writer = context;
    if (!array_reserve(&writer->bytes, writer->bytes.count + size)) {
        writer->failed = true;
        return -1;
    }
    if (size) memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
    writer->bytes.count += size;
    return 0;
}

msgpack_packer wire_writer_packer(wire_writer *writer) {
    return (msgpack_packer){writer, append};
}
