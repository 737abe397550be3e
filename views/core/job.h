// Runs one kind of work in the background. Jobs are numbered: starting one stops the one before and drops its result.
#pragma once

#include <QThreadPool>
#include <QTimer>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace warpline {

struct Failure {
    QString message;
    bool damagedIndex = false; ///< Opening the trace again mends it.
    bool linkLost = false; ///< The same, but the user decides when.
};

/// Describes the exception that is being handled.
Failure currentFailure();

/// From a job's work: runs `action` on the receiver's thread, unless the job has been stopped by then.
void postUnlessStopped(QObject* receiver, const std::stop_token& stop, const std::function<void()>& action);

enum class JobPriority : std::uint8_t {
    Normal,
    Low, ///< Its queries get the worker threads only while no other job wants them.
};

class ProgressWatch;

class Job : public QObject {
    Q_OBJECT

public:
    /// A running job is left `grace` to finish before the next one displaces it. Without that, a steady drag would
    /// stop every frame just before it is done.
    explicit Job(QObject* parent, std::chrono::milliseconds grace = {}, JobPriority priority = JobPriority::Normal);

    /// Stops the work and waits for it.
    ~Job() override;

    /// Calls `work(stop)` on another thread, then `done(result)` on this one. `work` must own all that it uses.
    template <class Work, class Done>
    void start(Work work, Done done)
    {
        submit([work = std::move(work), done = std::move(done)](const std::stop_token& stop) -> Delivery {
            auto result = std::make_shared<decltype(work(stop))>(work(stop));
            return [done, result] { done(std::move(*result)); };
        });
    }

    void cancel();
    bool isBusy() const { return m_running; }

    /// From 0 to 1. Empty unless the work is a query that counts.
    std::optional<double> progress() const;

signals:
    void failed(const warpline::Failure& failure);

private:
    using Delivery = std::function<void()>;
    using Task = std::function<Delivery(const std::stop_token&)>;

    void submit(Task task);
    void launchWaiting();
    void finish(std::uint64_t number, const Delivery& deliver);

    JobPriority m_priority;
    std::unique_ptr<ProgressWatch> m_watch;
    QThreadPool m_thread;
    QTimer m_grace;
    std::stop_source m_stop;
    Task m_waiting;
    std::uint64_t m_number = 0;
    bool m_running = false;
};

} // namespace warpline
