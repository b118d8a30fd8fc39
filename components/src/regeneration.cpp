// A file of their own, so that these passes can have the compiler options that suit them: see CMakeLists.txt.

#include <rondel/components.hpp>

namespace rondel {

template const TypePtr& typeOf<HealthRegeneration>();
template const TypePtr& typeOf<ShieldRegeneration>();

}  // namespace rondel
