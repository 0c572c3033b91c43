//===- EGraph.cpp - Saturation and extraction -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Device.h"

#include "Vyre/Runtime/EGraph/DeviceEGraph.h"
#include "Vyre/Runtime/EGraph/EGraphFile.h"
#include "Vyre/Runtime/EGraph/Saturation.h"

#include <set>

namespace vyre::python {
using namespace rt;
using namespace rt::egraph;

using Rules = std::vector<Rule>;

static Object rulesFromText(PyObject *arguments) {
  PyObject *text = nullptr;
  parse(arguments, "U", &text);
  return box(check(parseRules(fromText(text))));
}

static Object rulesFromFile(PyObject *arguments) {
  const char *path = nullptr;
  parse(arguments, "y", &path);
  return box(check(withoutGil([&] { return readRules(path); })));
}

static Object egraphFromFile(PyObject *arguments) {
  const char *path = nullptr;
  parse(arguments, "y", &path);
  return box(check(withoutGil([&] { return readEGraph(path); })));
}

static std::vector<Term> toTerms(PyObject *list, const std::string &noun) {
  std::vector<Term> terms;
  Py_ssize_t count = PyList_Size(list);
  terms.reserve(count);
  for (Py_ssize_t i = 0; i < count; ++i)
    terms.push_back(check(
        parseTerm(fromText(PyList_GetItem(list, i)),
                  count > 1 ? noun + "s[" + std::to_string(i) + "]" : noun)));
  return terms;
}

/// The op that a misspelt name was meant for would cost 1.
static void checkCosts(const OpCosts &costs, const Rules &rules,
                       std::span<const Term> terms) {
  std::set<std::string_view> ops;
  auto add = [&](const Term &term) {
    for (const Term::Node &node : term.nodes())
      ops.insert(node.name);
  };
  std::ranges::for_each(terms, add);
  bool folds = false;
  for (const Rule &rule : rules) {
    if (rule.fold() != FoldOp::None) {
      folds = true;
      ops.insert(rule.name());
    }
    for (auto side : {rule.lefts(), rule.rights()})
      for (const Rule::Pattern &pattern : side)
        add(pattern.term);
  }
  for (const auto &[op, cost] : costs)
    if (!ops.contains(op) && !(folds && parseConstant(op)))
      refuse("argument 'costs': no rule or term has the op '", op, "'");
}

static SaturationOptions toOptions(PyObject *settings, const Rules &rules,
                                   std::span<const Term> terms) {
  SaturationOptions options;
  PyObject *costs = nullptr, *op = nullptr, *cost = nullptr;
  Py_ssize_t nodes = 0;
  double seconds = 0;
  int backsOff = 0;
  parse(settings, "O!Indp", &PyDict_Type, &costs, &options.limits.iterations,
        &nodes, &seconds, &backsOff);
  options.limits.nodes = nodes;
  if (seconds >= 0)
    options.limits.seconds = seconds;
  if (backsOff)
    options.backoff.emplace();
  for (Py_ssize_t at = 0; PyDict_Next(costs, &at, &op, &cost);)
    options.costs[fromText(op)] =
        PyFloat_AsDouble(own(PyNumber_Float(cost)).get());
  if (!options.costs.empty())
    checkCosts(options.costs, rules, terms);
  return options;
}

static Object toReport(const SaturationReport &report, double cost,
                       std::string_view term) {
  return build("OdOInn", toText(term).get(), cost,
               toText(nameOf(report.stop)).get(), report.iterations,
               Py_ssize_t(report.nodes), Py_ssize_t(report.classes));
}

/// The first of the terms is the root, and a second is the goal.
static Object saturateTerm(PyObject *arguments) {
  PyObject *capsule = nullptr, *given = nullptr, *start = nullptr,
           *goal = nullptr, *settings = nullptr;
  int explains = 0;
  parse(arguments, "OOUOOp", &capsule, &given, &start, &goal, &settings,
        &explains);
  const Device &device = unbox<Device>(capsule);
  const Rules &rules = unbox<Rules>(given);
  std::vector terms{check(parseTerm(fromText(start)))};
  if (goal != Py_None)
    terms.push_back(check(parseTerm(fromText(goal), "goal")));
  SaturationOptions options = toOptions(settings, rules, terms);

  SerialEGraph graph, explainer;
  ClassId root = check(graph.add(terms.front())),
          wanted = check(graph.add(terms.back()));
  if (goal != Py_None)
    options.goals.push_back({root, wanted});
  Snapshot input = graph.toSnapshot([&](ClassId node) {
    return costOf(options.costs, *graph.registry.nameOf(graph.opOf(node)));
  });

  Extraction best;
  bool isProved = false;
  std::optional<Explanation> steps;
  Saturated result = device.run([&]() -> Result<Saturated> {
    Primitives primitives(*device);
    VYRE_LET(found, explains
                        ? saturate(primitives, input, rules, options, explainer)
                        : saturate(primitives, input, rules, options));
    root = found.representatives[root].right;
    isProved = root == found.representatives[wanted].right;
    VYRE_LET(resident, DeviceEGraph::upload(primitives, found.snapshot));
    VYRE_LET(chosen, resident.extract({&root, 1}));
    best = std::move(chosen);
    if (explains && isProved) {
      VYRE_LET(proof, explainer.explain(
                          terms[0], terms.size() > 1
                                        ? terms[1]
                                        : termOf(found.snapshot, best, root)));
      steps = std::move(proof);
    }
    return std::move(found);
  });

  Object report = toReport(result.report, best.total,
                           formatTerm(result.snapshot, best, root));
  Object explanation = !steps ? none() : toList(*steps, [](const Step &step) {
    return build("OON", toText(step.rule).get(),
                 toText(formatTerm(step.term)).get(),
                 PyBool_FromLong(step.isBackward));
  });
  Object egraph =
      box(EGraphFile{.snapshot = std::move(result.snapshot), .roots = {root}});
  return build("ONOO", report.get(), PyBool_FromLong(isProved),
               explanation.get(), egraph.get());
}

static Object simplifyTerms(PyObject *arguments) {
  PyObject *capsule = nullptr, *given = nullptr, *texts = nullptr,
           *settings = nullptr;
  parse(arguments, "OOO!O", &capsule, &given, &PyList_Type, &texts, &settings);
  const Device &device = unbox<Device>(capsule);
  const Rules &rules = unbox<Rules>(given);
  std::vector<Term> terms = toTerms(texts, "term");
  SaturationOptions options = toOptions(settings, rules, terms);
  auto results = device.run([&]() -> Result<std::vector<Simplified>> {
    // Cores gain more from a small e-graph each than from sharing one.
    size_t cores = device->info().processors,
           count = std::min(terms.size(), cores);
    std::vector<Primitives> devices;
    if (device.kind() != DeviceKind::Cpu || count < 2)
      devices.emplace_back(*device);
    else
      while (devices.size() < count) {
        VYRE_LET(helper, device.openHelper(cores / count));
        devices.emplace_back(helper);
      }
    return simplifyEach(devices, terms, rules, options);
  });
  return toList(results, [](const Simplified &each) {
    return toReport(each.report, each.cost, each.term);
  });
}

/// With `seconds` of 0 or more, the solver improves the result as a DAG.
static Object extractTerms(PyObject *arguments) {
  PyObject *capsule = nullptr, *given = nullptr;
  int asDag = 0;
  double seconds = 0;
  parse(arguments, "OOpd", &capsule, &given, &asDag, &seconds);
  const Device &device = unbox<Device>(capsule);
  const EGraphFile &file = unbox<EGraphFile>(given);
  const Snapshot &snapshot = file.snapshot;
  if (asDag && file.roots.empty())
    refuse("cost='dag' counts the nodes that the roots need, but the e-graph "
           "has no 'root_eclasses'");
  ExactExtraction best = device.run([&]() -> Result<ExactExtraction> {
    VYRE_LET(graph, DeviceEGraph::upload(Primitives(*device), snapshot));
    Result<Extraction> tree = graph.extract(file.roots, file.classNames);
    // A term that has no cost as a tree may still have one as a DAG.
    if (!tree && (!asDag || tree.error().kind != ErrorKind::InvalidArgument))
      return tl::unexpected(tree.error());
    if (!asDag)
      return ExactExtraction{std::move(*tree), /*isOptimal=*/true};
    std::vector<std::vector<uint32_t>> starts;
    if (tree)
      starts.push_back(rowsOfTerms(snapshot, *tree, file.roots));
    VYRE_LET(dag, extractDag(snapshot, file.roots, starts, file.classNames));
    if (seconds < 0)
      return ExactExtraction{std::move(dag)};
    return extractExactly(snapshot, file.roots, dag, seconds);
  });

  Object terms = toList(file.roots, [&](ClassId root) {
    return toText(formatTerm(snapshot, best, root));
  });
  Object choices = own(PyDict_New());
  for (const Choice &choice : best.choices)
    if (choice.row != noId && !file.nodeNames.empty() &&
        PyDict_SetItem(choices.get(), toText(file.classNames[choice.id]).get(),
                       toText(file.nodeNames[choice.row]).get()))
      throw Raised();
  return build("OdNO", terms.get(), best.total, PyBool_FromLong(best.isOptimal),
               choices.get());
}

PyMethodDef egraphFunctions[] = {define<rulesFromText>("parse_rules"),
                                 define<rulesFromFile>("read_rules"),
                                 define<egraphFromFile>("read_egraph"),
                                 define<saturateTerm>("saturate"),
                                 define<simplifyTerms>("simplify"),
                                 define<extractTerms>("extract"),
                                 {}};

} // namespace vyre::python
