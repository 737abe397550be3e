// Asks the same of one or several links at once.
#pragma once

#include "model/query/forwarding.h"
#include "model/remote/link.h"

namespace warpline::remote {

class LinkedPeers : public Peers {
public:
    explicit LinkedPeers(std::vector<std::shared_ptr<Link>> links);

    void ask(QueryAddress address, const Trace& trace, const void* arguments, void* results) const override;
    std::size_t size() const override { return m_links.size(); }

private:
    std::vector<std::shared_ptr<Link>> m_links;
};

} // namespace warpline::remote
