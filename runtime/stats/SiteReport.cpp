//===- SiteReport.cpp - The run report's sites and stacks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/SiteReport.h"

using namespace spwave::rt;

static RawJson formatTrace(const Dependences &Found, const Registry &Known) {
  constexpr std::array Kinds = {
      "independent", "private", "reset", "reduction", "floating-reduction",
      "output",      "anti",    "flow",  "call"};
  static_assert(Kinds.size() == Finding::Call + 1);
  std::vector<RawJson> Variables;
  for (const auto &[Name, Each] : Found.ByName) {
    JsonObject Keys(3);
    Keys.add("variable", RawJson{Known.Texts[Name]});
    Keys.add("kind", Kinds[Each.What]);
    Keys.add("from", RawJson{Known.Texts[Each.From]});
    Keys.add("to", RawJson{Known.Texts[Each.To]});
    Keys.add("distance", Each.Distance);
    Keys.add("scalar", Each.IsScalar);
    Variables.push_back(Keys.finish());
  }
  JsonObject Keys(2);
  Keys.add("iterations", Found.Iterations);
  Keys.add("accesses", Found.Accesses);
  Keys.add("parallelism", Found.Parallelism);
  Keys.add("variables", Variables);
  return Keys.finish();
}

static RawJson formatSite(uint32_t Site, const Measurement &M) {
  JsonObject Keys(1);
  Keys.add("source", RawJson{M.Known.Texts[M.Known.Sites[Site]]});
  if (auto Found = M.Traced.find(Site); Found != M.Traced.end())
    Keys.add("trace", formatTrace(Found->second, M.Known));
  return Keys.finish();
}

void spwave::rt::addSites(Measurement &M, JsonObject &Report) {
  std::lock_guard Guard(M.Lock);
  const std::vector<StackTree::Node> &Nodes = M.Stacks.nodes();
  std::vector<RawJson> Sites, Stacks;
  std::map<uint32_t, size_t> Positions;
  for (const StackTree::Node &Top : Nodes) {
    if (!Top.Time)
      continue;
    std::vector<size_t> Path;
    size_t Brief = 0;
    for (const StackTree::Node *N = &Top; N;
         N = N->Parent == StackTree::Root ? nullptr : &Nodes[N->Parent]) {
      auto [Entry, IsNew] = Positions.try_emplace(N->Site, Sites.size());
      if (IsNew)
        Sites.push_back(formatSite(N->Site, M));
      Path.insert(Path.begin(), Entry->second);
      Brief = N->IsBrief ? Path.size() : Brief;
    }
    JsonObject Keys(1);
    Keys.add("sites", Path);
    Keys.add("brief", Brief);
    Keys.add("seconds", secondsOf(Top.Time));
    Stacks.push_back(Keys.finish());
  }
  Report.add("tracing_seconds", secondsOf(M.Tracing));
  Report.add("sites", Sites);
  Report.add("stacks", Stacks);
}
