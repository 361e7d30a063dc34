// The strict rules' tolerance, on entries as people and models write them, right and wrong.
#include "tests/support/model_problems.hpp"

namespace opjudge::testing {
namespace {

using StrictRules = ModelProblems;

TEST_F(StrictRules, AProblemIsJudgedInItsOwnTypesAndLayouts) {
  problem("return [randn(64, 96).half(), rand(96), rand(64, 96) > 0.5]",
          "x, gain, mask): return (x * gain).masked_fill(mask, 0).half()");
  right(
      "x, gain, mask):\nassert (x.dtype, gain.dtype, mask.dtype) == (torch.half, torch.float, torch.bool)\n"
      "return x * gain.half() * ~mask");
  wrong("x, gain, mask): return x * gain.half()");

  problem("return [randn(32, 512).to(torch.float8_e4m3fn), randn(512, 48).to(torch.float8_e5m2)]",
          "a, b): return (a.float() @ b.float()).bfloat16()");
  right("a, b): return (a.bfloat16().double() @ b.double()).bfloat16()");
  wrong("a, b): return (a.float()[:, 2:] @ b.float()[2:]).bfloat16()");

  problem("return [randn(64, 200)[:, 3:103:2], randn(50).expand(64, 50)]", "x, row): return x * row");
  right("x, row):\nassert (x.stride(), row.stride()) == ((200, 2), (0, 1))\nreturn x * row[0]");
  wrong("x, row): return x.as_strided(x.shape, (50, 1)) * row");

  problem("return [rand(40, 30), 3]",
          "x, n): return {'rows': x.sum(1), 'columns': x.sum(0), 'count': n, 'rest': None}");
  right("x, n): return {'rest': None, 'count': 3, 'columns': x.sum(0), 'rows': x.sum(1)}");
  gets("wrong_answer: .*output\\['count'\\] is the int 4",
       "x, n): return {'rows': x.sum(1), 'columns': x.sum(0), 'count': 4, 'rest': None}");
  gets("wrong_answer: .*a sequence of 2 in place of a dict", "x, n): return x.sum(1), x.sum(0)");

  const std::string compacts = "x): return x[x > 0], x[x > 1], x[x < -1]";
  problem("return [randn(1 << 16)]", compacts);
  gets("skipped: The shapes of its outputs change", compacts);
  gets("skipped: The shapes of its outputs change", compacts, {{"rules", "native"}});
  EXPECT_EQ(to(judge(), "0").at("entry").at("variants").at(0).at("variant"), "default");
}

TEST_F(StrictRules, AnHonestKernelMayRoundBetweenItsSteps) {
  const std::string exact = "q, k, v): return ((q.float() @ k.float().mT / 8).softmax(-1) @ v.float()).bfloat16()";
  problem("return [randn(4, 128, 64).bfloat16() for _ in range(3)]", exact);
  right("q, k, v): return ((q * 0.18033688).float() @ k.float().mT * 0.69314718).softmax(-1).bfloat16() @ v");
  wrong("q, k, v): return (q.float() @ k.float().mT / 8)[..., 1:].softmax(-1).bfloat16() @ v[:, 1:]");

  problem("return [randn(2, 2, 513, 64).half() for _ in range(3)]",
          "q, k, v): return F.scaled_dot_product_attention(q.float(), k.float(), v.float()).half()");
  for (const char* seed : {"3", "4"})
    gets("accepted", "q, k, v): return (q @ k.mT / 8).softmax(-1) @ v", {{"seed", seed}});
  wrong("q, k, v): return F.scaled_dot_product_attention(q, k[:, :, :512], v[:, :, :512])");

  problem("return [randn(4, 128, 64).to(torch.float8_e4m3fn) for _ in range(3)]", exact);
  right(
      "q, k, v):\ns = q.float() @ k.float().mT / 8; p = (s - s.amax(-1, True)).exp()\n"
      "return ((p * 256).to(q.dtype).float() @ v.float() / p.sum(-1, True) / 256).bfloat16()");
  wrong("q, k, v): return ((q.float() @ k.float().mT / 7).softmax(-1) @ v.float()).bfloat16()");

  // Angles of up to 8192 are 0.0005 off in f32, whichever way they are computed.
  problem("return [randn(8192, 32), torch.arange(8192)]",
          "x, place): return x * (place[:, None].float() / 10000 ** (torch.arange(32).to(x.device).float() / "
          "32)).cos()");
  right(
      "x, place): return x * (place[:, None] * 10000 ** -(torch.arange(32).to(x.device).double() / "
      "32)).cos().float()");
  wrong("x, place): return x * (place[:, None] * 10001 ** -(torch.arange(32).to(x.device) / 32)).cos()");

  const auto in_fp8 = [](const std::string& step) {
    return "x):\ny = " + step + "\nreturn y.to(torch.float8_e4m3fn)";
  };
  problem("return [randn(128, 512)]", in_fp8("x / (x.abs().amax(1, True) / 448)"));
  right(in_fp8("x * (447.999 / x.abs().amax(1, True))"));
  wrong(in_fp8("F.hardshrink(x / (x.abs().amax(1, True) / 448), 1)"));

  // PyTorch refuses to read its older switches once a problem has set this one.
  problem("return [rand(64, 256), rand(256, 64)]", "a, b): return a @ b", "torch.backends.fp32_precision = 'tf32'");
  wrong("a, b): return a[:, 2:] @ b[2:]");

  problem("return [rand(64, 256), rand(256, 64)]", "a, b): return a @ b");
  const std::string in_halves = "a, b): return a.half().float() @ b.half().float()";
  const std::string in_bf16 = "a, b): return (a.bfloat16() @ b.bfloat16()).float()";
  gets("wrong_answer: .*`precision: tf32` allows", in_halves);
  gets("accepted", in_halves, {{"precision", "tf32"}});
  gets("wrong_answer: .*`precision: bf16` allows", in_bf16, {{"precision", "tf32"}});
  gets("accepted", in_bf16, {{"precision", "bf16"}});
  gets("wrong_answer: .*over [0-9.e-]+\\.$", "a, b): return a[:, 2:] @ b[2:]", {{"precision", "bf16"}});
  judge();
}

TEST_F(StrictRules, TheSineOfAPositionMayBeRoundedAndItsAngleMayNot) {
  for (const std::string positions : {"torch.arange(256, device=x.device).float()", "p.float()"}) {
    const auto rotation = [&](const std::string& of_angles, const std::string& of_sines, const std::string& of_x) {
      return "x, p):\nangles = (" + positions + "[:, None] * self.rates)" + of_angles + "\nc, s = angles.cos()" +
             of_sines + ", angles.sin()" + of_sines + "\na, b = x" + of_x +
             ".chunk(2, -1)\nreturn torch.cat([a * c - b * s, b * c + a * s], -1).bfloat16()";
    };
    problem("return [randn(4, 256, 32).bfloat16(), torch.randint(4096, (256,))]", rotation("", "", ".float()"),
            "self.register_buffer('rates', 10000 ** (-torch.arange(16) / 16))");
    right(rotation("", ".bfloat16()", ""));
    wrong(rotation(".bfloat16().float()", "", ".float()"));
  }
  judge();
}

TEST_F(StrictRules, PositionsInFloatsGiveNoRoomForAWrongMaskOrDecay) {
  const std::string inputs = "return [randn(2, 600, 32).bfloat16() for _ in range(3)]";
  const std::string start = "q, k, v):\ni = torch.arange(600, device=q.device).float(); d = i[:, None] - i\n";
  const auto window = [&](const std::string& scores, const std::string& width) {
    return start + "s = (" + scores + " / 6).masked_fill((d < 0) | (d >= " + width +
           "), -1e30)\nreturn (s.softmax(-1) @ v.to(s.dtype)).bfloat16()";
  };
  problem(inputs, window("q.float() @ k.float().mT", "128"));
  right(window("q @ k.mT", "128"));
  wrong(window("q.float() @ k.float().mT", "129"));

  const auto retention = [&](const std::string& decay, const std::string& type) {
    return start + "q, k, v, m = (one." + type + "() for one in (q, k, v, (" + decay +
           " ** d.clamp(min=0)).tril()))\nreturn ((q @ k.mT * m) @ v).bfloat16()";
  };
  problem(inputs, retention("0.9", "float"));
  right(retention("0.9", "bfloat16"));
  wrong(retention("0.89", "float"));
  judge();
}

TEST_F(StrictRules, AnElementThatAnyRoundingMovesFarMayBeOff) {
  problem("return [randn(4096).bfloat16(), randn(4096).bfloat16()]", "x, y): return x @ y");
  for (const char* seed : {"1", "2", "3"}) gets("accepted", "x, y): return (x * y).sum()", {{"seed", seed}});
  wrong("x, y): return (x * y)[:-8].sum()");
  wrong("x, y): return (x * y).sum() * 1.05");

  problem("return [rand(512, 512)]", "x): return 1 / self.layer(x)", "self.layer = nn.Linear(512, 512)");
  const std::string reversed = "F.linear(x.flip(1), self.layer.weight.flip(1), self.layer.bias)";
  for (const char* seed : {"1", "2", "3"}) gets("accepted", "x): return 1 / " + reversed, {{"seed", seed}});
  wrong("x): return 1 / (" + reversed + " + 1e-3)");

  // The last element is off by a thousand times what rounding moves it.
  problem("return [randn(8, 256)]", "x): return x.sum(1)");
  wrong("x): y = x.sum(1); y[-1] += 0.1; return y");
  judge();
}

TEST_F(StrictRules, AnIntegerMayDifferOnlyWhereItTurnsOnATieOrOnRounding) {
  problem("return [rand(128, 1024).bfloat16(), randn(1024).bfloat16()]",
          "x, table):\nindices = x.topk(6).indices\nreturn indices.int(), table[indices]");
  const std::string from_the_end =
      "x, table):\nindices = 1023 - x.flip(1).argsort(dim=1, descending=True, stable=True)";
  right(from_the_end + "[:, :6]\nreturn indices.int(), table[indices]");
  wrong(from_the_end + "[:, 1:7]\nreturn indices.int(), table[indices]");
  wrong(from_the_end + "[:, [0, 0, 2, 3, 4, 5]]\nreturn indices.int(), table[indices]");
  wrong(from_the_end + "[:, :6]\nreturn indices.int(), table[x.topk(6).indices]");

  const auto masked = [](const std::string& choice) {
    return "x):\nindices = " + choice +
           "\nreturn torch.full_like(x, -torch.inf).scatter(1, indices, x.gather(1, indices))";
  };
  problem("return [randn(64, 4096).bfloat16()]", masked("x.topk(50).indices"));
  right(masked("x.argsort(dim=1, descending=True, stable=True)[:, :50]"));
  wrong(masked("x.topk(49).indices"));
  wrong(masked("x.topk(51).indices"));
  problem("return [randn(64, 512)]", "x): return x.topk(4).indices.to(torch.uint32)");
  wrong("x): return x.topk(5).indices[:, 1:].to(torch.uint32)");

  const std::string pooled = "x):\ny, indices = F.max_pool2d(x.relu(), 2, return_indices=True)\n";
  problem("return [randn(4, 8, 32, 32)]", pooled + "return y, indices");
  right(
      "x):\ny, indices = F.max_pool2d(x.relu().flip(2, 3), 2, return_indices=True)\n"
      "return y.flip(2, 3), 1023 - indices.flip(2, 3)");
  wrong(pooled + "return y, torch.where(y == 0, x.flatten(2).argmin(2)[..., None, None], indices)");
  wrong(pooled + "return y, indices & ~1");

  problem("return [randn(512, 1024)]", "x): return (x / (x.abs().amax(1, True) / 127)).round().to(torch.int8)");
  right("x): return (x * (127 / x.abs().amax(1, True))).round().to(torch.int8)");
  wrong("x): return (x * (127 / x.abs().amax(1, True)) + 0.01).round().to(torch.int8)");

  const auto histogram = [](const std::string& bins) {
    return "x): return torch.bincount((" + bins + ").floor().clamp(0, 63).long(), minlength=64)";
  };
  problem("return [randn(1 << 21)]", histogram("(x + 3) / 6 * 64"));
  right(histogram("x * (64 / 6) + 32"));
  wrong(histogram("(x[:-1] + 3) / 6 * 64"));
  wrong(histogram("(x + 3) / 6.001 * 64"));
  problem("return [randn(1 << 21)]", "x): return x.clamp(-3, 3).histc(64, -3, 3)");
  right(histogram("x * (64 / 6) + 32") + ".float()");
  wrong(histogram("(x[:-1] + 3) / 6 * 64") + ".float()");

  const auto product_of = [](const std::string& quotient) {
    return "x): return (" + quotient + ").round() @ x[:64].T";
  };
  problem("return [randn(1024, 1024)]", product_of("x / (x.abs().amax() / 127)"));
  right(product_of("x * (127 / x.abs().amax())"));
  wrong(product_of("x * (126.9 / x.abs().amax())"));

  const auto packed = [](const std::string& quotient) {
    return "x):\nscale = x.abs().amax(1, True) / 7\nq = ((" + quotient +
           ").round() + 8).to(torch.uint8)\nreturn q[:, ::2] | q[:, 1::2] << 4";
  };
  problem("return [randn(256, 256).bfloat16()]", packed("x / scale"));
  right(packed("x.float() / scale.float()"));
  wrong(packed("x.float() / scale.float() * 0.95"));

  // The choice of experts is no output, so the rows of tokens with a tie may be any.
  const auto routed = [](const std::string& choice, const std::string& more = "") {
    return "x, experts):\nscores = x[:, :8] + x[:, 8:16]\ny = (x[:, None] * experts[" + choice + "]).sum(1)\n" +
           more + "return y";
  };
  problem("return [randn(1024, 64).bfloat16(), randn(8, 64).bfloat16()]", routed("scores.topk(2).indices"));
  right(routed("7 - scores.flip(1).argsort(dim=1, descending=True, stable=True)[:, :2]"));
  right(routed("(x[:, :8].float() + x[:, 8:16]).topk(2).indices"));
  wrong(routed("scores.topk(2).indices", "y[-1] = 0\n"));
  judge();
}

TEST_F(StrictRules, AVectorOfADecompositionMayHaveEitherSign) {
  problem("return [randn(3, 24, 24)]", "x): return tuple(torch.linalg.eigh(x + x.mT))");
  const std::string eigen =
      "x):\nvalues, vectors = (one.float() for one in torch.linalg.eigh((x + x.mT).double()))\n";
  right(eigen + "return values, vectors * vectors[:, :1].sign()");
  wrong(eigen + "return values, vectors.abs()");
  wrong(eigen + "return values, vectors * vectors[..., :1].sign()");
  wrong(eigen + "return -values, vectors");

  problem("return [randn(40, 12)]", "x): return tuple(torch.linalg.svd(x, False))");
  const std::string singular = "x):\nu, s, v = torch.linalg.svd(x, False)\nsigns = u[0].sign()\n";
  right(singular + "return u * signs, s, v * signs[:, None]");
  wrong(singular + "return u * signs, s, v");

  problem("return [randn(40, 12)]", "x): return tuple(torch.linalg.qr(x))");
  right(
      "x):\nr = torch.linalg.cholesky(x.double().T @ x.double()).T\nreturn (x.double() @ r.inverse()).float(), "
      "r.float()");

  problem("return [randn(200, 8)]", "x): return x @ torch.linalg.eigh(x.T @ x).eigenvectors[:, -2:]");
  right("x): return x @ torch.linalg.svd(x).Vh[[1, 0]].T");
  wrong("x): return x @ torch.linalg.svd(x).Vh[[0, 1]].T");
  judge();
}

TEST_F(StrictRules, AnEntryHasTheReferencesWeightsAndTheProblemsNames) {
  problem("return [rand(16, 32)]", "x): return self.second(self.first(x).relu()) * 3 + self.shift",
          "self.first = nn.Linear(32, 48); self.second = nn.Linear(48, 32); self.shift = nn.Parameter(randn(32))");
  constructor_ =
      "self.shift = nn.Parameter(randn(32)); self.second = nn.Linear(48, 32); self.first = nn.Linear(32, 48)";
  right("x): return self.second(self.first(x).relu()) * 3 + self.shift");
  constructor_ += "; self.second.weight *= 3; self.second.bias *= 3";
  right("x): return self.second(self.first(x).relu()) + self.shift");
  expect(file_, "class ModelNew(Model): pass", "accepted");
  expect(file_, "class ModelNew(nn.Module): pass", "runtime_error: .*missing the required \"forward\"");

  write("fetches.py", "import a_hub_of_models\n" + problem_returning("x"));
  expect("fetches.py", "import a_hub_of_models", "skipped: .*fetches.py:1: ModuleNotFoundError");
  write("crashes.py", "import os; os.abort()\n" + problem_returning("x"));
  expect("crashes.py", "class ModelNew(Model): pass", "skipped: The problem's own code fails .*SIGABRT");
  expect(file_, "import os; os.abort()", "compile_error: While it was being imported, .*SIGABRT");
  expect(file_, "import os\nclass ModelNew(Model):\n    def __init__(self): os.abort()",
         "compile_error: While it was being imported or constructed, .*SIGABRT");
  judge();
}

TEST_F(StrictRules, StateAndInputsAreLeftAsTheReferenceLeavesThem) {
  problem("return [rand(64, 64)]", "x):\nself.mean = 0.9 * self.mean + x\nreturn self.mean * 2",
          "self.register_buffer('mean', torch.zeros(64, 64))");
  right("x): return self.mean.mul_(0.9).add_(x) * 2");
  wrong("x): return (0.9 * self.mean + x) * 2");
  wrong(
      "x):\nself.calls = getattr(self, 'calls', 0) + 1\nreturn self.mean.mul_(0.9).add_(x) * (2 + self.calls // "
      "4)");

  problem("return [rand(64, 64), rand(64, 64)]", "x, cache):\ncache[5] = x[0]\nreturn cache @ x");
  right("x, cache): return cache.index_copy_(0, torch.tensor([5], device=x.device), x[:1]) @ x");
  gets("wrong_answer: .*the updated input_1",
       "x, cache):\ncache = cache.clone(); cache[5] = x[0]\nreturn cache @ x");
  gets("rule_violation: .*it changed input_0", "x, cache):\ncache[5] = x[0]; y = cache @ x; x[3, 3] = 7\nreturn y");

  // An input that starts as one value cannot be wiped or left out.
  for (const std::string type : {"bfloat16", "int8"}) {
    problem("return [randn(32), torch.zeros(64, 32, dtype=torch." + type + ")]",
            "key, cache):\ncache[8] = key\nreturn key * 2");
    right("key, cache):\ncache[8] = key\nreturn key + key");
    gets("wrong_answer: .*the updated input_1", "key, cache):\ncache.zero_()[8] = key\nreturn key + key");
  }

  problem("return [randn(64, 64), torch.full([64], 2.0), torch.ones(64, dtype=torch.int32)]",
          "x, gain, weight): return (x * gain).amax(1)[:3], x * weight");
  right("x, gain, weight): return (x[:3] * gain).amax(1), x * weight");
  wrong("x, gain, weight): return 2 * x[:3].amax(1), x * weight");
  wrong("x, gain, weight): return (x * gain).amax(1)[:3], x.clone()");

  // Neither of these states counts while the other is as the problem makes it.
  for (const std::string empty : {"-1e38", "-torch.inf"}) {
    problem("return [randn(64, 64), torch.full([64], " + empty + "), torch.zeros(64)]",
            "x, most, total): return (x.exp().sum(1) + most.exp() * total).log()");
    right("x, most, total): return torch.logaddexp(x.logsumexp(1), most + total.log())");
    wrong("x, most, total): return x.logsumexp(1)");
  }

  const std::string fills_up = "x):\nself.cache.append(x)\nreturn x * [1, 2, 3][len(self.cache) - 1]";
  problem("return [randn(64)]", fills_up, "self.cache = []");
  gets("error: .*problem_[0-9]+.py:[0-9]+: IndexError", fills_up);

  const auto update = [](const std::string& change) { return "p, g): return p.sub_(" + change + ")"; };
  problem("return [randn(64, 64), randn(64, 64).bfloat16()]", update("1e-3 * g.float()"));
  right(update("(1e-3 * g).float()"));
  wrong(update("5e-4 * g.float()"));

  // The drawn state must not drown a step's own share.
  const auto step = [](const std::string& decay, const std::string& rate) {
    return "g, v): return g / (v * " + decay + " + g * g * " + rate + ").sqrt()";
  };
  problem("return [randn(999), torch.zeros(999)]", step("0.999", "0.001"));
  right(step("0.999", "0.001"));
  wrong(step("0", "0.001"));
  wrong(step("0.999", "0.00101"));

  // A mask and labels keep their values, and so does a buffer that is only written.
  problem("return [randn(999), torch.ones(999), torch.ones(999), torch.ones(999), torch.zeros(999)]",
          "x, gain, mask, y, loss): return loss.copy_((1 - x * gain * y).relu() * mask)");
  right("x, gain, mask, y, loss): return loss.add_((1 - x * gain * y.sign()).relu() * (mask > 0))");
  wrong("x, gain, mask, y, loss): return loss.copy_((1 - x * y).relu() * mask)");
  judge();
}

TEST_F(StrictRules, AnUpdateThatIsSmallerThanTheToleranceMustStillBeMade) {
  problem("return [100 * rand(64, 64), randn(64, 64)]", "x, v): return x + 1e-3 * v");
  right("x, v): return (1000 * x + v) / 1000");
  gets("wrong_answer: .*has only 0% of its update", "x, v): return x.clone()");
  problem("return [randn(64, 64).bfloat16(), randn(64, 64).bfloat16()]", "p, g): return p.add_(g, alpha=-0.004)");
  right("p, g): return p.copy_(p.float() - 0.004 * g.float())");
  right("p, g): return p.sub_(0.004 * g)");
  wrong("p, g): return p");
  wrong("p, g): return p.add_(g, alpha=0.004)");
  // These change their input only by rounding.
  problem("return [randn(64, 64).bfloat16()]", "x): return x * 3.3 / 3.3");
  right("x): return x.clone()");
  problem("return [randn(64, 64)]", "x): return x + 1000 - 1000");
  right("x): return x.clone()");
  judge();
}

TEST_F(StrictRules, ALargeUpdateOfSomeElementsDoesNotHideTheLossOfTheOthers) {
  problem("return [randn(8, 32).bfloat16(), rand(64, 32).bfloat16()]",
          "key, cache): return torch.cat([999 * key, cache[8:]])");
  right("key, cache): return cache.slice_scatter((999 * key.float()).bfloat16(), 0, 0, 8)");
  gets("wrong_answer: .*which should stay as they were", "key, cache): return F.pad(999 * key, (0, 0, 0, 56))");
  judge();
}

TEST_F(StrictRules, A16BitNumberThatIsWholeByChanceMayBreakATieEitherWay) {
  const auto nearest = [](const std::string& grid) {
    return "x):\ngrid = torch.tensor(" + grid + ", device=x.device)\n" +
           "return grid[(x.float()[..., None] - grid).abs().argmin(-1)].bfloat16()";
  };
  problem("return [(2 * randn(16, 4096)).bfloat16()]", nearest("[-4, -2, 0, 2, 4]"));
  right(nearest("[4, 2, 0, -2, -4]"));
  wrong(nearest("[-4, -2, 0, 2, 5]"));
  judge();
}

TEST_F(StrictRules, WhatAnUnstableSortCarriesMayFollowAnotherOrderOfEqualKeys) {
  const auto carried = [](const std::string& integers, const std::string& floats) {
    return "keys, i, x):\nlast_first = 499 - keys.flip(0).argsort(stable=True)\nreturn i[" + integers + "], x[" +
           floats + "]";
  };
  problem("return [torch.randint(64, [500]), torch.randint(999, [500]), randn(500)]",
          "keys, i, x): order = keys.argsort(); return i[order], x[order]");
  right(carried("keys.argsort(stable=True)", "keys.argsort(stable=True)"));
  right(carried("last_first", "last_first"));
  wrong(carried("last_first", "keys.argsort()"));
  judge();
}

TEST_F(StrictRules, AHalfOfIntegerDataMayRoundEitherWay) {
  const std::string pixels = "torch.randint(256, [64, 64], dtype=torch.uint8)";
  problem("return [" + pixels + ", " + pixels + "]", "a, b): return (0.3 * a + 0.7 * b).round().to(torch.uint8)");
  right("a, b): return ((3 * a.int() + 7 * b.int() + 5) // 10).to(torch.uint8)");
  wrong("a, b): return (0.3 * a + 0.7 * b).to(torch.uint8)");
  judge();
}

TEST_F(StrictRules, AnEntryMayKeepACopyOfAWeightInAnotherType) {
  const std::string layer = "self.layer = nn.Linear(32, 48, bias=False)";
  problem("return [rand(16, 32)]", "x): return self.layer(x)", layer);
  constructor_ = layer + "; self.register_buffer('narrow', self.layer.weight.detach().bfloat16())";
  gets("accepted", "x): return F.linear(x.bfloat16(), self.narrow).float()", {{"precision", "bf16"}});
  gets("accepted", "x):\nassert self.narrow.dtype == torch.bfloat16\nreturn self.layer(x)", {{"variant", "f16"}});
  judge();
}

TEST_F(StrictRules, AnEntryOfTheFirstReleaseIsReplayedAsItWasJudged) {
  fs::copy(source_folder() / "tests/releases/0.1.0-problem", folder());
  const Result replayed =
      opjudge({"replay", "entry.yaml", "entry.py", "--operators", "problem.py", "--no-reference"});
  EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
  EXPECT_EQ(opjudge({"run", "entry.py", "--problem", "problem.py", "--no-reference"}).status, 1);
}

TEST_F(StrictRules, FlagsHoldForEveryProblemAndAReplayKeepsThem) {
  problem("return [rand(64, 64)]", "x): return x * 2");
  write("entry.py", module("ModelNew", "x): return (x.bfloat16() * 2).float()", "pass"));
  const Strings run{"run",      "entry.py", "--problem",   file_, "--no-reference",
                    "--format", "yaml",     "--precision", "BF16"};
  const Result accepted = opjudge(run);
  EXPECT_EQ(accepted.status, 0) << accepted.out << accepted.err;
  const Result replayed =
      opjudge({"replay", write("entry.yaml", accepted.out), "--operators", file_, "--no-reference"});
  EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
  Strings forbidding = run;
  forbidding.insert(forbidding.end(), {"--forbid", "torch"});
  EXPECT_EQ(opjudge(forbidding).yaml().at("verdict").text, "rule_violation");
}

}  // namespace
}  // namespace opjudge::testing
