// Fills attribute lists with the attributes of Warpline's extension, which are defined on first use. Thread-safe.
#pragma once

#include "model/export/otf2_writer.h"
#include "model/import/otf2/extension.h"

#include <atomic>
#include <memory>

namespace warpline::archive {

struct AttributeList : std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> {
    AttributeList()
        : unique_ptr(OTF2_AttributeList_New(), OTF2_AttributeList_Delete)
    {
    }
};

class GpuAttributes {
public:
    using Key = otf2::extension::Key;

    explicit GpuAttributes(Otf2Writer& writer)
        : m_writer(writer)
    {
    }

    void add(OTF2_AttributeList* list, Key key, std::uint64_t value) const
    {
        OTF2_AttributeList_AddUint64(list, referenceOf(key), value);
    }

    void addUnless(std::uint64_t absent, OTF2_AttributeList* list, Key key, std::uint64_t value) const
    {
        if (value != absent)
            add(list, key, value);
    }

    void addText(OTF2_AttributeList* list, Key key, const std::string& text) const
    {
        OTF2_AttributeList_AddStringRef(list, referenceOf(key), m_writer.string(text));
    }

    /// Adds nothing if the enumerator has no word.
    template <class Enum>
    void addWord(OTF2_AttributeList* list, Key key, Enum value, std::initializer_list<const char*> words) const
    {
        const auto place = static_cast<std::size_t>(value);
        if (place < words.size() && words.begin()[place])
            addText(list, key, words.begin()[place]);
    }

private:
    OTF2_AttributeRef referenceOf(Key key) const
    {
        const auto place = static_cast<std::size_t>(key);
        if (m_references1[place].load(std::memory_order_relaxed) == 0) {
            const otf2::extension::AttributeName& name = otf2::extension::attributes[place];
            m_references1[place] = m_writer.attribute(name.name, name.type) + 1;
        }
        return m_references1[place].load(std::memory_order_relaxed) - 1;
    }

    Otf2Writer& m_writer;
    mutable std::array<std::atomic<OTF2_AttributeRef>, otf2::extension::attributes.size()> m_references1{};
};

} // namespace warpline::archive
