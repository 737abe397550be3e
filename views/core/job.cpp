#include "views/core/job.h"

#include "model/query/query_progress.h"
#include "model/query/trace.h"

#include <utility>

namespace warpline {

Failure currentFailure()
{
    try {
        throw;
    } catch (const DamagedIndex& error) {
        return {QString::fromUtf8(error.what()), true};
    } catch (const LinkLost& error) {
        return {QString::fromUtf8(error.what()), false, true};
    } catch (const std::bad_alloc&) {
        return {"Out of memory. Close other programs, or narrow the range or the ranks."};
    } catch (const std::exception& error) {
        return {QString::fromUtf8(error.what())};
    }
}

void postUnlessStopped(QObject* receiver, const std::stop_token& stop, const std::function<void()>& action)
{
    QMetaObject::invokeMethod(receiver, [action, stop] {
        if (!stop.stop_requested())
            action();
    });
}

Job::Job(QObject* parent, std::chrono::milliseconds grace, JobPriority priority)
    : QObject(parent)
    , m_priority(priority)
{
    m_thread.setMaxThreadCount(1);
    // Qt caches glyphs per thread, so a new thread would make the first frame after each pause slow.
    m_thread.setExpiryTimeout(-1);
    m_grace.setSingleShot(true);
    m_grace.setInterval(grace);
    connect(&m_grace, &QTimer::timeout, this, &Job::launchWaiting);
}

Job::~Job()
{
    cancel();
    m_thread.waitForDone();
}

void Job::cancel()
{
    m_stop.request_stop();
    m_thread.clear();
    m_waiting = nullptr;
    m_running = false;
    ++m_number;
}

std::optional<double> Job::progress() const
{
    return m_running ? m_watch->share() : std::nullopt;
}

void Job::submit(Task task)
{
    m_waiting = std::move(task);
    if (!m_running || !m_grace.isActive() || m_grace.interval() == 0)
        launchWaiting();
}

void Job::launchWaiting()
{
    if (!m_waiting)
        return;
    Task task = std::exchange(m_waiting, nullptr);
    cancel();
    m_stop = {};
    m_watch = std::make_unique<ProgressWatch>(m_stop.get_token());
    m_running = true;
    m_grace.start();
    m_thread.start([this, task = std::move(task), stop = m_stop.get_token(), number = m_number] {
        Delivery deliver;
        try {
            const auto work = [&] { runUntilStopped(stop, [&] { deliver = task(stop); }); };
            if (m_priority == JobPriority::Low)
                runAtLowPriority(work);
            else
                work();
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception&) {
            deliver = [this, failure = currentFailure()] { emit failed(failure); };
        }
        QMetaObject::invokeMethod(this, [this, number, deliver] { finish(number, deliver); });
    });
}

void Job::finish(std::uint64_t number, const Delivery& deliver)
{
    if (number != m_number)
        return;
    m_running = false;
    launchWaiting();
    deliver();
}

} // namespace warpline
