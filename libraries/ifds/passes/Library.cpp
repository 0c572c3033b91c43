//===- Library.cpp - Reads tables of models -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "libraries/ifds/passes/Library.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace vyre::detail;

constexpr StringLiteral cLibrary =
#include "CLibrary.inc"
    ;

PlainName::PlainName(StringRef symbol) : name(symbol) {
  name.consume_front("\1");
  name.consume_back(".inline");
  if (name.consume_front("__isoc99_") || name.consume_front("__isoc23_"))
    return;
  bool isChecked = name.ends_with("_chk");
  if (name.starts_with("__") && (isChecked || name.ends_with("_alias")))
    name = name.drop_front(2).rsplit('_').first;
  name.consume_back("_unlocked");
  if (!isChecked)
    return;
  // Most checked functions take the buffer's size last.
  std::tie(firstAdded, added) =
      llvm::StringSwitch<std::pair<unsigned, unsigned>>(name)
          .Cases({"printf", "vprintf", "wprintf"}, {0, 1})
          .Cases({"fprintf", "vfprintf", "dprintf", "vdprintf", "asprintf",
                  "vasprintf", "syslog", "vsyslog", "fwprintf", "vfwprintf",
                  "fgets", "fgetws", "fread"},
                 {1, 1})
          .Cases({"sprintf", "vsprintf"}, {1, 2})
          .Cases({"snprintf", "vsnprintf", "swprintf", "vswprintf"}, {2, 2})
          .Cases({"recv", "recvfrom"}, {3, 1})
          .Default({0, 0});
}

std::string vyre::detail::demangleName(StringRef name) {
  llvm::ItaniumPartialDemangler demangler;
  std::string mangled = name.str();
  if (!name.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()) ||
      !demangler.isFunction())
    return llvm::demangle(mangled);
  std::unique_ptr<char, decltype(&free)> written(
      demangler.getFunctionName(nullptr, nullptr), free);
  // Templates' arguments and ABI tags are left out, but `operator<` stays.
  auto [head, tail] = StringRef(written.get()).split("operator");
  std::string plain;
  unsigned depth = 0;
  for (char c : head) {
    depth += c == '<' || c == '[';
    if (depth == 0)
      plain += c;
    depth -= depth != 0 && (c == '>' || c == ']');
  }
  if (!StringRef(written.get()).contains("operator"))
    return plain;
  size_t end = tail.size();
  if (tail.ends_with(">"))
    for (size_t i = tail.size(); i-- > 1;) {
      depth += tail[i] == '>';
      if (tail[i] == '<' && --depth == 0) {
        end = i;
        break;
      }
    }
  plain += ("operator" + tail.take_front(end).rtrim()).str();
  return plain;
}

static std::optional<Model::Term> parseTerm(StringRef word) {
  Model::Term term;
  term.isIndirect = word.consume_front("*");
  if (word.equals_insensitive("result")) {
    term.kind = Model::Term::Result;
  } else if (word.consume_front("@") && !word.empty()) {
    term.kind = Model::Term::Named;
    term.name = word.lower();
  } else {
    term.hasRest = word.consume_back("+");
    if (word.getAsInteger(10, term.position))
      return std::nullopt;
  }
  return term;
}

static bool parseEffect(StringRef text, Model &model) {
  using Effect = Model::Effect;
  auto [left, right] = text.split('=');
  SmallVector<StringRef> all;
  llvm::SplitString(text.contains('=') ? right : text, all);
  ArrayRef<StringRef> words = all;
  auto take = [&](StringRef keyword) {
    bool matches = !words.empty() && words.front().equals_insensitive(keyword);
    words = words.drop_front(matches);
    return matches;
  };
  auto takeTerm = [&](Model::Term &term) {
    std::optional<Model::Term> found =
        words.empty() ? std::nullopt : parseTerm(words.consume_front());
    term = found.value_or(term);
    return found.has_value();
  };

  Effect effect{Effect::Assigns, {}};
  if (text.contains('=')) {
    std::optional<Model::Term> to = parseTerm(left.trim());
    if (!to || (to->kind == Model::Term::Argument && !to->isIndirect))
      return false;
    effect.to = *to;
    effect.kind = take("new")  ? Effect::Allocates
                  : take("in") ? Effect::AssignsInside
                               : Effect::Assigns;
    if (effect.kind != Effect::Allocates &&
        (!takeTerm(effect.from) || !words.empty()))
      return false;
  } else if (take("copies")) {
    effect.kind = Effect::Copies;
    if (!takeTerm(effect.from) || !takeTerm(effect.to))
      return false;
  } else if (bool fills = take("fills"); fills || take("writes")) {
    effect.kind = fills ? Effect::Fills : Effect::Writes;
    if (!takeTerm(effect.to))
      return false;
  } else {
    model.isBinary |= take("binary");
    model.isDeep |= take("deep");
    model.calls |= take("calls");
    model.lands |= take("lands");
    model.hides |= take("hides");
    return words.empty();
  }
  for (StringRef word : words)
    if (word.getAsInteger(10, effect.lengths.emplace_back()))
      return false;
  model.isBinary |=
      effect.kind == Effect::Copies || effect.kind == Effect::Fills;
  model.effects.push_back(effect);
  return true;
}

LogicalResult Library::add(StringRef line, Location place, bool replacesBody) {
  line = line.split('#').first.trim();
  if (line.empty())
    return success();
  // The names may be qualified, so the colon that counts is the last.
  size_t colon = line.rfind(':');
  SmallVector<StringRef> names, effects;
  llvm::SplitString(line.take_front(colon), names, " \t,");
  if (colon == StringRef::npos || names.empty() || line[colon - 1] == ':')
    return emitError(place) << "expected names, a colon and effects, as in "
                               "'xmalloc: result = new 0', found '"
                            << line << "'";
  llvm::SplitString(line.drop_front(colon + 1), effects, ";,");
  for (StringRef name : names)
    if (name.contains('(') && !name.ends_with("operator()"))
      return emitError(place)
             << "expected a name without parameters, found '" << name << "'";
  // The C++ library's functions are templates, whose bodies are in the module.
  Model model{.replacesBody =
                  replacesBody || names.front().starts_with("std::")};
  for (StringRef effect : effects)
    if (!parseEffect(effect, model))
      return emitError(place) << "expected an effect such as 'result = 0', '*1 "
                                 "= new', 'copies 1 "
                                 "0 2' or 'writes 0', found '"
                              << effect.trim() << "'";
  for (StringRef name : names)
    models[name] = model;
  return success();
}

void Library::assume(StringRef name, StringRef effects) {
  Model &model = models[PlainName(name).name] = {.isAssumed = true};
  for (StringRef effect : llvm::split(effects, ';'))
    parseEffect(effect, model);
}

FailureOr<Library> Library::load(MLIRContext *context,
                                 ArrayRef<std::string> files) {
  Library library;
  auto read = [&](StringRef name, StringRef text, bool replacesBody) {
    text.consume_front("\xEF\xBB\xBF");
    for (unsigned number = 1; !text.empty(); ++number) {
      StringRef line = text.take_front(text.find_first_of("\r\n"));
      text = text.drop_front(line.size());
      text.consume_front("\r");
      text.consume_front("\n");
      if (failed(library.add(line,
                             FileLineColLoc::get(context, name, number, 1),
                             replacesBody)))
        return failure();
    }
    return success();
  };
  if (failed(read("libc.txt", cLibrary, /*replacesBody=*/false)))
    return failure();
  for (const std::string &file : files) {
    auto buffer = llvm::MemoryBuffer::getFile(file);
    if (!buffer)
      return emitError(UnknownLoc::get(context))
             << file << ": " << buffer.getError().message();
    StringRef text = (*buffer)->getBuffer();
    std::string converted;
    if (ArrayRef bytes(text.data(), text.size());
        llvm::hasUTF16ByteOrderMark(bytes) &&
        llvm::convertUTF16ToUTF8String(bytes, converted))
      text = converted;
    if (failed(read(file, text, /*replacesBody=*/true)))
      return failure();
  }
  return library;
}

std::optional<Model> Library::find(StringRef name) const {
  PlainName plain(name);
  auto found = models.find(plain.name);
  if (found == models.end() && plain.name.consume_back("64"))
    found = models.find(plain.name);
  // A C++ function may have the name of one of C, and do something else.
  std::string written = name.starts_with("_Z") ? demangleName(name) : "";
  for (StringRef rest = written; found == models.end() && !rest.empty();
       rest = rest.split("::").second)
    if (auto own = models.find(rest);
        own != models.end() && own->second.replacesBody)
      found = own;
  if (found == models.end())
    return std::nullopt;
  Model model = found->second;
  for (Model::Effect &effect : model.effects) {
    for (unsigned *position : {&effect.to.position, &effect.from.position})
      *position = plain.placeOf(*position);
    for (unsigned &position : effect.lengths)
      position = plain.placeOf(position);
  }
  return model;
}
