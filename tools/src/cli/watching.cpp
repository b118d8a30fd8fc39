#include "cli/watching.hpp"

#include <chrono>
#include <thread>

namespace rondel::detail {

Status onEachSave(const Request& request, Console& console, const std::function<void(FileWatch&)>& work) {
  using namespace std::chrono_literals;
  while (console.out) {
    FileWatch watch;
    console.showAgain();
    try {
      work(watch);
    } catch (const Error& error) {
      console.show(error);
    }
    watch.acceptChange(request.save);
    console.out.flush();
    console.err << "Watching for changes. Ctrl-C stops.\n" << std::flush;
    while (!watch.changed()) std::this_thread::sleep_for(100ms);
    std::this_thread::sleep_for(50ms);  // An editor may save in several writes.
  }
  return Status::error;
}

}  // namespace rondel::detail
