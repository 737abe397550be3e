// Plain values as bytes and back, with cereal. Any plain struct of the model is written field by field.
//
// Unlike cereal's own binary archives, the reader refuses a list that is longer than the bytes that are left, so bad
// input cannot make it allocate without bound.
#pragma once

#include "model/trace/errors.h"
#include "model/trace/fields.h"

#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <bit>
#include <cstring>

namespace warpline {

static_assert(std::endian::native == std::endian::little);

class MalformedBytes : public Error {
public:
    explicit MalformedBytes(const std::string& cause = "its parts do not fit its length")
        : Error("A message is malformed: " + cause)
    {
    }
};

struct ByteWriter : cereal::OutputArchive<ByteWriter, cereal::AllowEmptyClassElision> {
    ByteWriter()
        : OutputArchive(this)
    {
    }

    void copy(const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); }

    std::string bytes;
};

struct ByteReader : cereal::InputArchive<ByteReader, cereal::AllowEmptyClassElision> {
    explicit ByteReader(std::string_view bytes)
        : InputArchive(this)
        , rest(bytes)
    {
    }

    void copy(void* data, std::size_t size)
    {
        if (size > rest.size())
            throw MalformedBytes();
        rest.remove_prefix(rest.copy(static_cast<char*>(data), size));
    }

    std::string_view rest;
};

template <class Archive>
concept ByteArchive = std::same_as<Archive, ByteWriter> || std::same_as<Archive, ByteReader>;

template <class T>
requires std::is_arithmetic_v<T>
void save(ByteWriter& archive, const T& value)
{
    archive.copy(&value, sizeof value);
}

template <class T>
requires std::is_arithmetic_v<T>
void load(ByteReader& archive, T& value)
{
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> stored{};
    archive.copy(&stored, sizeof stored);
    value = static_cast<T>(stored);
}

template <class T>
void save(ByteWriter& archive, const cereal::BinaryData<T>& data)
{
    archive.copy(data.data, data.size);
}

template <class T>
void load(ByteReader& archive, cereal::BinaryData<T>& data)
{
    archive.copy(data.data, data.size);
}

template <ByteArchive Archive, class T>
void serialize(Archive& archive, cereal::NameValuePair<T>& named)
{
    archive(named.value);
}

template <ByteArchive Archive, class T>
void serialize(Archive& archive, cereal::SizeTag<T>& tag)
{
    archive(tag.size);
    if constexpr (std::is_same_v<Archive, ByteReader>) {
        if (tag.size > archive.rest.size())
            throw MalformedBytes();
    }
}

template <ByteArchive Archive, PlainStruct T>
void serialize(Archive& archive, T& value)
{
    std::apply(archive, fieldsOf(value));
}

template <class... Values>
std::string toBytes(const Values&... values)
{
    ByteWriter archive;
    (archive(values), ...);
    return std::move(archive.bytes);
}

/// Throws MalformedBytes.
template <class Value>
Value fromBytes(std::string_view bytes)
try {
    ByteReader archive(bytes);
    Value value = Value();
    archive(value);
    if (!archive.rest.empty())
        throw MalformedBytes();
    return value;
} catch (const cereal::Exception& error) {
    throw MalformedBytes(error.what());
}

} // namespace warpline

CEREAL_SETUP_ARCHIVE_TRAITS(warpline::ByteReader, warpline::ByteWriter)
