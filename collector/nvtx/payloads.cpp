#include "collector/nvtx/payloads.h"

#include "collector/core/recorder.h"

#include <bit>
#include <optional>
#include <vector>

namespace warpline::nvtx {
namespace {

using journal::ValueKind;

struct NumberType {
    ValueKind kind;
    std::size_t bytes;
};

/// NCCL's names for two of its fields.
enum class FieldRole : std::uint8_t { None, Communicator, Bytes };

struct PayloadField {
    journal::TextId name;
    NumberType type;
    std::size_t offset;
    FieldRole role;
};

/// A list that only grows, so that reading it takes no lock.
struct Schema {
    const Domain* domain;
    std::uint64_t id;
    const Schema* next;
    std::vector<PayloadField> fields{};
};

constinit std::atomic<const Schema*> schemas;
constinit std::atomic<std::uint64_t> schemaCount;
constexpr std::uint64_t mostSchemas = 1024;

std::optional<NumberType> numberTypeOf(std::uint64_t type)
{
    if (type >= NVTX_PAYLOAD_ENTRY_TYPE_CHAR && type <= NVTX_PAYLOAD_ENTRY_TYPE_UINT64) {
        // Each signed type is followed by its unsigned twin.
        constexpr std::array<std::size_t, 9> sizes{1, 2, 4, 8, 8, 1, 2, 4, 8};
        return NumberType{type % 2 ? ValueKind::Signed : ValueKind::Unsigned, sizes[(type - 1) / 2]};
    }
    if (type == NVTX_PAYLOAD_ENTRY_TYPE_SIZE || type == NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS)
        return NumberType{ValueKind::Unsigned, 8};
    if (type == NVTX_PAYLOAD_ENTRY_TYPE_FLOAT || type == NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32)
        return NumberType{ValueKind::Real, 4};
    if (type == NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE || type == NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64)
        return NumberType{ValueKind::Real, 8};
    return std::nullopt;
}

std::uint64_t bitsOf(const PayloadField& field, const void* payload)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(payload) + field.offset, field.type.bytes);
    const std::size_t unused = 64 - 8 * field.type.bytes;
    if (field.type.kind == ValueKind::Signed)
        return static_cast<std::int64_t>(bits << unused) >> unused;
    if (field.type.kind == ValueKind::Real && unused > 0)
        return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
    return bits;
}

FieldRole roleOf(const Domain* domain, std::string_view name)
{
    if (!domain || domain->kind != journal::RegionKind::Nccl)
        return FieldRole::None;
    return name == "NCCL communicator ID" ? FieldRole::Communicator
        : name == "Message size [bytes]"  ? FieldRole::Bytes
                                          : FieldRole::None;
}

/// An offset of 0 after the first means "next", which is unknown behind a field of a type that we do not know.
std::vector<PayloadField> fieldsOf(const Domain* domain, const nvtxPayloadSchemaAttr_t& schema)
{
    const bool counted = schema.fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES;
    const bool packed = (schema.fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT) && schema.packAlign != 0;
    std::vector<PayloadField> fields;
    std::optional<std::size_t> end = 0;
    for (std::size_t i = 0; counted ? i < schema.numEntries : schema.entries[i].type != 0; ++i) {
        const nvtxPayloadSchemaEntry_t& entry = schema.entries[i];
        const std::optional<NumberType> type = entry.flags == 0 ? numberTypeOf(entry.type) : std::nullopt;
        if (!type || (entry.offset == 0 && !end)) {
            end.reset();
            continue;
        }
        const std::size_t alignment = packed ? std::min(schema.packAlign, type->bytes) : type->bytes;
        const std::size_t offset = entry.offset != 0 ? entry.offset : (*end + alignment - 1) / alignment * alignment;
        const std::string_view name = entry.name ? entry.name : "payload";
        fields.push_back({collector::defineText(name), *type, offset, roleOf(domain, name)});
        end = offset + type->bytes;
    }
    return fields;
}

} // namespace

std::uint64_t registerSchema(const Domain* domain, const nvtxPayloadSchemaAttr_t* schema)
{
    if (!schema || schema->type != NVTX_PAYLOAD_SCHEMA_TYPE_STATIC || !schema->entries)
        return 0;
    const std::uint64_t number = schemaCount++;
    if (number >= mostSchemas)
        return 0;
    const bool hasId = (schema->fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID) && schema->schemaId != 0;
    auto* added = new Schema{domain, hasId ? schema->schemaId : NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START + number, schemas,
                             fieldsOf(domain, *schema)};
    while (!schemas.compare_exchange_weak(added->next, added)) { }
    return added->id;
}

void appendPayloads(const Domain* domain, std::span<const nvtxPayloadData_t> payloads, journal::RegionId region,
                    std::uint64_t time)
{
    for (const nvtxPayloadData_t& data : payloads) {
        const Schema* schema = schemas;
        while (schema && (schema->domain != domain || schema->id != data.schemaId))
            schema = schema->next;
        if (!schema || !data.payload)
            continue;
        std::optional<std::uint64_t> communicator;
        std::optional<std::uint64_t> bytes;
        for (const PayloadField& field : schema->fields) {
            if (field.offset + field.type.bytes > data.size)
                continue;
            const std::uint64_t bits = bitsOf(field, data.payload);
            collector::appendEvent(
                journal::Value{journal::headOf<journal::Value>(field.name), time, field.type.kind, bits});
            if (field.role != FieldRole::None)
                (field.role == FieldRole::Bytes ? bytes : communicator) = bits;
        }
        if (communicator && bytes) {
            collector::appendEvent(journal::NcclOperation{journal::headOf<journal::NcclOperation>(region), time, time,
                                                          *communicator, *bytes, journal::noNcclRank, 0});
        }
    }
}

} // namespace warpline::nvtx
