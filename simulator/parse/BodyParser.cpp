//===- BodyParser.cpp - The statements of a kernel ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A call is inlined by parsing the callee's body again in a fresh scope, with
// its parameters in local memory. So a warp needs no call stack.
//
//===----------------------------------------------------------------------===//

#include "simulator/Warp.h"
#include "simulator/parse/Decoder.h"
#include "simulator/parse/Parser.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace vyre::rt::sim {
namespace {

constexpr size_t maxScopeDepth = 128;
constexpr uint32_t maxParameterBytes = 32764;
constexpr uint32_t reservedSharedBytes = 1024;
/// Shared addresses must fit 32 bits.
constexpr size_t maxSharedVariables = size_t(1) << (32 - variableShift);

/// The names declared between a pair of braces.
struct Names {
  /// `%r<9>`, whose registers get their numbers as they are used.
  struct Range {
    uint32_t count;
    uint8_t bytes;
  };
  /// A branch, or one element of a table, that waits for its label.
  struct Use {
    const Token *label;
    uint32_t index;
    std::optional<uint32_t> table;
  };
  std::unordered_map<std::string_view, Argument> values;
  std::unordered_map<std::string_view, Range> ranges;
  std::unordered_map<std::string_view, uint32_t> labels, tables;
  std::vector<Use> uses;
};

class BodyParser {
public:
  BodyParser(Entry &entry, ModuleScope &module, Cursor cursor)
      : entry(entry), module(module), cursor(cursor),
        constants(entry.constants) {
    scopes.reserve(maxScopeDepth);
  }

  void parseKernel(const Function &kernel) {
    spend(module.bodyBytesLeft, kernel.bytes);
    openScope();
    for (const Declaration &parameter : kernel.parameters)
      define(parameter.name, place(parameter, Space::Param));
    try {
      parseBlock();
    } catch (LoadError &error) {
      // The outermost is the user's own line, and not that of a header.
      if (auto places = entry.placesOf(location); !places.empty())
        error.message += ", from " + places.back().file + ":" +
                         std::to_string(places.back().line);
      throw;
    }
    closeFunction();
    Instruction end = inserted(runExit, Flow::Exit);
    end.ptxLine = cursor.peek().line;
    entry.code.push_back(end);
  }

private:
  void openScope() {
    if (scopes.size() == maxScopeDepth)
      cursor.fail("braces and calls nest too deeply, or a call is recursive");
    scopes.emplace_back();
  }

  void closeScope() {
    Names names = std::move(scopes.back());
    scopes.pop_back();
    for (const Names::Use &use : names.uses) {
      auto label = names.labels.find(use.label->text);
      if (label == names.labels.end())
        scopes.back().uses.push_back(use);
      else if (use.table)
        entry.branchTables[*use.table][use.index] = label->second;
      else
        entry.code[use.index].target = label->second;
    }
  }

  /// Closes the scope of the parameters, past which no label is visible.
  void closeFunction() {
    for (const Names::Use &use : scopes.back().uses)
      throw LoadError{use.label->line,
                      "unknown label " + quote(use.label->text)};
    scopes.pop_back();
  }

  void define(std::string_view name, const Argument &value) {
    if (!scopes.back().values.emplace(name, value).second)
      cursor.fail(quote(name) + " is declared twice");
  }

  Argument newRegister(uint8_t bytes) {
    return {Argument::Register, entry.virtualRegisters++, bytes};
  }

  static Argument addressIn(Space space, uint64_t address) {
    return {.literal = {Literal::Integer, address}, .space = space};
  }

  /// Gives a variable room in its frame.
  Argument place(Declaration variable, Space space) {
    // MLIR's dynamic memory is an array of no bytes, which LLVM prints as one
    // aligned byte.
    if (space == Space::Shared && variable.type == Type{Type::Bits, 1} &&
        !variable.isArray && variable.alignment > 1)
      variable.bytes = 0;
    auto [frame, limit, what] =
        space == Space::Shared
            ? std::tuple(&entry.shared, maxSharedBytes, "shared memory")
        : space == Space::Local
            ? std::tuple(&entry.local, maxLocalBytes, "local memory")
            : std::tuple(&entry.parameters, maxParameterBytes, "parameters");
    bool isDynamic = space == Space::Shared && variable.bytes == 0;
    // Dynamic arrays are all the same memory.
    auto known = isDynamic ? std::ranges::find(frame->variables, true,
                                               &Frame::Variable::isDynamic)
                           : frame->variables.end();
    size_t index = known - frame->variables.begin();
    if (known != frame->variables.end())
      return addressIn(space, variableAddress(index));

    uint32_t offset = (frame->bytes + 3) & ~3U;
    if (offset + variable.bytes > limit)
      throw LoadError{variable.line, quote(entry.name) + " needs more than " +
                                         std::to_string(limit) + " bytes of " +
                                         what};
    if (space == Space::Shared && index == maxSharedVariables)
      throw LoadError{variable.line, "too many shared variables"};
    frame->variables.push_back(
        {quote(variable.name), offset, uint32_t(variable.bytes), isDynamic});
    frame->bytes = offset + variable.bytes;
    return addressIn(space, variableAddress(index));
  }

  const Argument *findIn(Names &names, std::string_view name) {
    if (auto value = names.values.find(name); value != names.values.end())
      return &value->second;
    // Any number of the last digits may be an index into a range.
    for (size_t digits = 1; digits < std::min<size_t>(name.size(), 11);
         ++digits) {
      const char *end = std::to_address(name.end()), *start = end - digits;
      uint32_t index = 0;
      if (std::from_chars(start, end, index).ptr != end)
        break;
      auto range = names.ranges.find(name.substr(0, name.size() - digits));
      if (range != names.ranges.end() && index < range->second.count &&
          (digits == 1 || *start != '0'))
        return &(names.values[name] = newRegister(range->second.bytes));
    }
    return nullptr;
  }

  Argument parseName() {
    std::string_view name = cursor.name();
    for (size_t depth = scopes.size(); depth-- > outermostVisible;)
      if (const Argument *value = findIn(scopes[depth], name))
        return *value;
    const auto &globals = entry.program->globals;
    if (auto global = globals.find(name); global != globals.end())
      return addressIn(global->second.space, global->second.address);
    if (name == "_")
      return {Argument::Sink};
    if (name == "WARP_SZ")
      return {.literal = {Literal::Integer, warpSize}};
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
      return {Argument::Clock};

    std::string_view axis =
        cursor.peek().kind == Token::Directive ? cursor.next().text : "";
    auto [used, isNew] = imported.try_emplace({name, axis});
    if (!isNew)
      return used->second;
    if (auto shared = module.shared.find(name); shared != module.shared.end())
      return used->second = place(shared->second, Space::Shared);
    // Cooperative groups keeps the state of tiles of several warps there.
    if (name == "%reserved_smem_offset_1") {
      used->second =
          place({.name = name, .bytes = reservedSharedBytes}, Space::Shared);
      entry.shared.variables.back().isReserved = true;
      return used->second;
    }
    if (module.functions.contains(name))
      cursor.fail("calls cannot be indirect, but the address of " +
                  quote(name) + " is taken");
    std::optional<SpecialRegister> special = specialRegisterNamed(name, axis);
    if (!special)
      cursor.fail("unknown name " + quote(std::string(name).append(axis)));
    used->second = newRegister(4);
    used->second.isReadOnly = true;
    special->operand = {used->second.number, 4, 4, false};
    entry.specials.push_back(*special);
    return used->second;
  }

  Argument parseSimple() {
    bool isNegated = cursor.take("!");
    Argument argument = cursor.peek().kind == Token::Name
                            ? parseName()
                            : Argument{.literal = cursor.literal()};
    if (isNegated && (argument.kind != Argument::Register || argument.bytes))
      cursor.fail("only a predicate can be negated");
    argument.isNegated = isNegated;
    if (argument.space != Space::Generic)
      argument.literal.bits += parseDisplacement();
    return argument;
  }

  uint64_t parseDisplacement() {
    if (!cursor.take("+") && !cursor.at("-"))
      return 0;
    Literal displacement = cursor.literal();
    if (displacement.kind != Literal::Integer)
      cursor.fail("a displacement must be an integer");
    return displacement.bits;
  }

  Argument parseArgument() {
    if (cursor.take("[")) {
      Argument address{.kind = Argument::Address, .parts = {parseSimple()}};
      address.literal.bits = parseDisplacement();
      if (cursor.at(","))
        cursor.fail("textures, surfaces and tensor maps are unknown");
      cursor.expect("]");
      return address;
    }
    if (cursor.take("{")) {
      Argument vector{Argument::Vector};
      do
        vector.parts.push_back(parseSimple());
      while (cursor.take(","));
      cursor.expect("}");
      return vector;
    }
    Argument first = parseSimple();
    if (cursor.take("|"))
      return {.kind = Argument::Pair, .parts = {first, parseSimple()}};
    return first;
  }

  void parseRegisters() {
    std::optional<Type> type = typeNamed(cursor.peek().text);
    if (!type || cursor.peek().kind != Token::Directive)
      cursor.failExpecting("a register's type");
    cursor.next();
    do {
      std::string_view name = cursor.name();
      if (cursor.take("<")) {
        scopes.back().ranges[name] = {cursor.count(), type->bytes};
        cursor.expect(">");
      } else {
        define(name, newRegister(type->bytes));
      }
    } while (cursor.take(","));
    cursor.expect(";");
  }

  void parseVariable(Space space) {
    Declaration variable = parseDeclaration(cursor);
    auto [known, isNew] = placed.try_emplace(&cursor.peek());
    if (isNew)
      known->second = place(variable, space);
    define(variable.name, known->second);
    cursor.expect(";");
  }

  /// LLVM widens loads over bytes that other threads may own, and says so here.
  void parsePragma() {
    constexpr std::string_view opening = "\"used_bytes_mask ";
    if (std::string_view text = cursor.peek().text; text.starts_with(opening)) {
      text.remove_prefix(opening.size());
      bool isHex = text.starts_with("0x");
      std::from_chars(std::to_address(text.begin()) + (isHex ? 2 : 0),
                      std::to_address(text.end()), usedBytes, isHex ? 16 : 10);
    }
    skipPragma(cursor);
  }

  uint32_t addCaller(Location call) {
    entry.callers.push_back(call);
    return entry.callers.size() - 1;
  }

  void parseLocation() {
    location = {cursor.count(), cursor.count(), cursor.count(), caller};
    if (cursor.take(",")) {
      cursor.expect("function_name");
      cursor.next();
      parseDisplacement();
      cursor.expect(",");
      cursor.expect("inlined_at");
      Location call{cursor.count(), cursor.count(), cursor.count(), caller};
      auto known = callerAt.find({call.file, call.line, call.column});
      if (known != callerAt.end())
        call.caller = known->second;
      location.caller = addCaller(call);
    }
    callerAt[{location.file, location.line, location.column}] = location.caller;
  }

  void useLabel(uint32_t index, std::optional<uint32_t> table = {}) {
    scopes.back().uses.push_back({&cursor.peek(), index, table});
    cursor.name();
  }

  void parseLabel(std::string_view name) {
    if (!cursor.take(".branchtargets")) {
      if (!scopes.back().labels.emplace(name, entry.code.size()).second)
        cursor.fail("the label " + quote(name) + " is defined twice");
      return;
    }
    uint32_t table = scopes.back().tables[name] = entry.branchTables.size();
    std::vector<uint32_t> &targets = entry.branchTables.emplace_back();
    do {
      useLabel(targets.size(), table);
      targets.push_back(0);
    } while (cursor.take(","));
    cursor.expect(";");
  }

  uint32_t parseTableName() {
    for (size_t depth = scopes.size(); depth-- > outermostVisible;) {
      auto table = scopes[depth].tables.find(cursor.peek().text);
      if (table != scopes[depth].tables.end()) {
        cursor.next();
        spend(module.bodyBytesLeft,
              4 * entry.branchTables[table->second].size());
        return table->second;
      }
    }
    cursor.failExpecting("the label of an earlier '.branchtargets'");
  }

  std::vector<Argument> parseCallList() {
    std::vector<Argument> arguments;
    if (!cursor.take("(") || cursor.take(")"))
      return arguments;
    do {
      arguments.push_back(parseName());
      if (arguments.back().space != Space::Local)
        cursor.fail("a call's arguments must be '.param' variables");
    } while (cursor.take(","));
    cursor.expect(")");
    return arguments;
  }

  void bind(const std::vector<Declaration> &parameters,
            const std::vector<Argument> &arguments) {
    if (parameters.size() != arguments.size())
      cursor.fail("a call does not match the function's parameters");
    for (size_t i = 0; i < parameters.size(); ++i)
      define(parameters[i].name, arguments[i]);
  }

  void callSystem(Instruction call, const SystemCall &callee,
                  std::vector<Argument> variables,
                  const std::vector<Argument> &results) {
    if (variables.size() != callee.arguments ||
        results.size() != callee.results)
      cursor.fail("a call does not match the function's parameters");
    variables.insert(variables.end(), results.begin(), results.end());
    for (const Argument &variable : variables)
      call.operands[call.operandCount++] = constants.get(
          windowOf(Space::Local) + variable.literal.bits, u64Type);
    call.run = callee.run;
    entry.code.push_back(call);
  }

  void parseCall(const Instruction &call) {
    cursor.take(".uni");
    std::vector<Argument> results;
    if (cursor.at("(")) {
      results = parseCallList();
      cursor.expect(",");
    }
    auto callee = module.functions.find(cursor.peek().text);
    const SystemCall *system = systemCallNamed(cursor.peek().text);
    if (callee == module.functions.end() && !system)
      cursor.failExpecting("a function that the module defines");
    cursor.next();
    std::vector<Argument> arguments;
    if (cursor.take(","))
      arguments = parseCallList();
    cursor.expect(";");

    if (callee == module.functions.end())
      return callSystem(call, *system, std::move(arguments), results);
    spend(module.bodyBytesLeft, callee->second.bytes);
    std::vector<uint32_t> exits;
    if (call.isGuarded()) {
      exits.push_back(entry.code.size());
      Instruction &skip = entry.code.emplace_back(call);
      skip.guard.isNegated = !skip.guard.isNegated;
      skip.run = runBranch;
      skip.flow = Flow::Branch;
    }
    size_t callerScope = std::exchange(outermostVisible, scopes.size());
    openScope();
    bind(callee->second.results, results);
    bind(callee->second.parameters, arguments);
    Cursor callerCursor = std::exchange(cursor, callee->second.body);
    std::vector<uint32_t> *callerReturns = std::exchange(returns, &exits);
    Location callerLocation = location;
    uint32_t callerCaller = std::exchange(caller, addCaller(location));
    parseBlock();
    closeFunction();
    for (uint32_t exit : exits)
      entry.code[exit].target = entry.code.size();
    outermostVisible = callerScope;
    cursor = callerCursor;
    returns = callerReturns;
    location = callerLocation;
    caller = callerCaller;
  }

  void parseInstruction() {
    Instruction in{.location = location};
    const Token &first = cursor.peek();
    in.ptxLine = first.line;
    if (cursor.take("@")) {
      Argument guard = parseSimple();
      if (guard.kind != Argument::Register || guard.bytes)
        cursor.fail("a guard must be a predicate");
      in.guard = {guard.number, 0, 0, false, false, guard.isNegated};
    }
    Statement statement{.opcode = cursor.name(), .line = first.line};
    if (!in.isGuarded() && cursor.take(":"))
      return parseLabel(statement.opcode);
    spend(module.instructionsLeft, 1);
    statement.usedBytes = std::exchange(usedBytes, UINT32_MAX);
    if (statement.opcode == "call")
      return parseCall(in);

    while (cursor.peek().kind == Token::Directive)
      statement.modifiers.push_back(cursor.next().text);
    if (statement.opcode == "bra") {
      useLabel(entry.code.size());
    } else if (statement.opcode == "brx") {
      statement.arguments.push_back(parseSimple());
      cursor.expect(",");
      in.target = parseTableName();
    } else if (statement.opcode == "ret" && returns) {
      statement.opcode = "bra";
      returns->push_back(entry.code.size());
    } else if (!cursor.at(";")) {
      do
        statement.arguments.push_back(parseArgument());
      while (cursor.take(","));
    }
    statement.text = {first.text.begin(), cursor.peek().text.begin()};
    cursor.expect(";");
    Decoder(statement, in, entry, constants, module.chip).decode();
    entry.code.push_back(in);
  }

  template <typename T>
  void spend(T &budget, uint64_t amount) {
    if (budget < amount)
      cursor.fail("the module is too large, with its calls inlined");
    budget -= amount;
  }

  void parseBlock() {
    cursor.expect("{");
    openScope();
    while (!cursor.take("}")) {
      if (cursor.at("{"))
        parseBlock();
      else if (cursor.take(".reg"))
        parseRegisters();
      else if (cursor.take(".shared"))
        parseVariable(Space::Shared);
      else if (cursor.take(".local") || cursor.take(".param"))
        parseVariable(Space::Local);
      else if (cursor.take(".loc"))
        parseLocation();
      else if (cursor.take(".pragma"))
        parsePragma();
      else if (cursor.peek().kind == Token::Name || cursor.at("@"))
        parseInstruction();
      else if (!cursor.take(";"))
        cursor.failExpecting("a statement");
    }
    closeScope();
  }

  Entry &entry;
  ModuleScope &module;
  Cursor cursor;
  ConstantPool constants;
  std::vector<Names> scopes;
  /// The scopes before this one are those of callers.
  size_t outermostVisible = 0;
  /// Special registers and the module's shared variables, by name and axis.
  std::map<std::pair<std::string_view, std::string_view>, Argument> imported;
  /// Variables by their declaration, which each call parses again.
  std::map<const Token *, Argument> placed;
  /// In a function, the branches that leave it.
  std::vector<uint32_t> *returns = nullptr;
  /// Of the last `.loc`.
  Location location;
  /// The call of the function that is being parsed, as in a `Location`.
  uint32_t caller = 0;
  /// The caller that each file, line and column last had.
  std::map<std::array<uint32_t, 3>, uint32_t> callerAt;
  /// For the next instruction.
  uint32_t usedBytes = UINT32_MAX;
};

} // namespace

void parseBody(Entry &entry, const Function &kernel, ModuleScope &module) {
  BodyParser(entry, module, kernel.body).parseKernel(kernel);
}

} // namespace vyre::rt::sim
