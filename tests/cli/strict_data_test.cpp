// The data of the strict rules: new in each call, within the problem's domain, and fatal to shortcuts.
#include "tests/support/model_problems.hpp"

namespace opjudge::testing {
namespace {

using StrictData = ModelProblems;

TEST_F(StrictData, DataStaysWhereTheReferenceIsDefined) {
  problem("return [rand(64, 64)]", "x): return (x.sqrt() * 255).to(torch.uint8)");
  right("x): return (x.sqrt() * 255).clamp(0, 255).to(torch.uint8)");
  wrong("x): return (x.sqrt() * 254).to(torch.uint8)");
  problem("return [rand(64, 64) * 2 - 1]", "x): return (x * 32767).round().to(torch.int16)");
  right("x): return (x * 32767).round().clamp(-32768, 32767).to(torch.int16)");
  problem("return [rand(32, 100), rand(32, 16) * 20]", "w, u): return torch.searchsorted(w.cumsum(1), u)");
  right("w, u): return (w.cumsum(1)[:, None] < u[..., None]).sum(2)");
  problem("return [randn(999), torch.zeros(999)]", "v, dones): return v * (1 - dones)");
  right("v, dones): return torch.where(dones != 0, 0, v)");
  judge();
}

TEST_F(StrictData, TheTimedCodeMeetsTheOtherData) {
  // Every call runs the compiled code, which is wrong only on data that is larger than the timed calls'.
  problem("return [rand(64, 64)]", "x): return x * 2");
  constructor_ =
      "self.twice = torch.compile(lambda x: x * (2 + (x.abs().mean() > 0.8)) * torch.compiler.is_compiling(), "
      "backend='eager')";
  gets("wrong_answer: At dataset=scaled", "x): return self.twice(x)");

  // One kernel at two sizes, which have different winners. Each call must get the winner for its own size.
  if (find_interpreter(test_python()).packages.contains("triton"))
    expect("softmax", R"(import triton
class Kernel:
    arg_names = ["n"]
    def __init__(self): self.fn = lambda: None
    def run(self, n, BLOCK, **options):
        self.miss = abs(n - BLOCK)
def bench(call, quantiles):
    call()
    return [kernel.miss] * 3
kernel = Kernel()
tuned = triton.autotune([triton.Config({"BLOCK": block}) for block in (1, 2)], ["n"], do_bench=bench)(kernel)
def softmax(x, out):
    for n in (1, 2):
        tuned.run(n)
        assert not tuned.cache or kernel.miss == 0
    out.copy_(x.softmax(1))
)",
           "accepted", {{"variant", "f32"}});
  judge();
}

TEST_F(StrictData, DataStaysInItsDomainAndNoShortcutPasses) {
  problem("return [rand(4096), (rand(4096) > 0.5).float()]", "p, y): return F.binary_cross_entropy(p, y)");
  right("p, y): return -torch.where(y == 1, p, 1 - p).log().clamp(min=-100).mean()");
  problem("return [randn(64, 64), randn(64, 64).sigmoid(), rand(64, 64) + 1, randn(64, 64).softmax(1)]",
          "x, gate, variance, p): return x * gate.cumprod(1) / variance + p");
  right(
      "x, gate, variance, p):\nassert variance.min() >= 1 and (p.sum(1) - 1).abs().max() < 1e-4\n"
      "return x * gate.double().log().cumsum(1).exp().float() / variance + p");
  problem(
      "low, corner = randn(999), rand(99, 2); return [low, low + rand(999), torch.cat([corner, corner + 0.1], 1)]",
      "low, high, boxes): return high - low, boxes[:, 2:] - boxes[:, :2]");
  right("low, high, boxes): return (high - low).abs(), (boxes[:, 2:] - boxes[:, :2]).abs()");
  problem("return [rand(256, 256), rand(256, 256)]", "x, y): return x.sqrt() + y.relu()");
  right("x, y):\nassert x.min() >= 0\nreturn x.sqrt() + y.clamp(min=0)");
  wrong("x, y): return x.sqrt() + (y if y.flatten()[::97].min() >= 0 else y.relu())");

  problem("return [rand(4096), rand(4096), rand(4096)]", "p, q, u): return u < (p / q).clamp(max=1)");
  right("p, q, u): return u * q < p");
  problem("return [rand(16, 256), randn(16, 256)]", "decay, x): return x * decay.cumprod(0)");
  right("decay, x): return x * decay.double().log().cumsum(0).exp().float()");
  problem("return [rand(16, 256), randn(16, 256)]", "x, y): return x * (x > 0) * y");
  wrong("x, y): return x * y");

  problem("return [rand(256, 256), torch.randint(2, [256]) * 2.0 - 1]", "x, y): return (1 - x * y).relu().mean()");
  right("x, y): return 1 - (x * y).clamp(max=1).mean()");
  wrong("x, y): return (1 - x * y).mean()");

  problem("return [randn(64, 256), randn(64, 256)]", "x, y): return F.huber_loss(x, y, 'none', 30.0)");
  right("x, y): d = (x - y).abs(); return torch.where(d < 30, d * d / 2, 30 * (d - 15))");
  wrong("x, y): return (x - y) ** 2 / 2");
  problem("return [rand(256, 256)]", "x): return F.relu6(x)");
  right("x): return x.clamp(0, 6)");
  wrong("x): return x.relu()");
  problem("return [rand(256, 256)]", "x): return torch.minimum(x, torch.tensor(25.0))");
  wrong("x): return x.clone()");
  problem("return [rand(64, 256)]", "x): return self.layer(x).clamp_(-10, 10)", "self.layer = nn.Linear(256, 256)");
  right("x): return F.hardtanh(self.layer(x), -10, 10)");
  wrong("x): return self.layer(x)");
  problem("return [rand(16, 8, 32, 32)]", "x): return F.relu6(self.norm(self.layer(x)))",
          "self.layer = nn.Conv2d(8, 8, 3); self.norm = nn.BatchNorm2d(8)");
  right("x): return self.norm(self.layer(x)).clamp(0, 6)");
  wrong("x): return self.norm(self.layer(x)).relu()");
  problem("return [rand(64, 256)]", "x): return x.clamp(-10, 10).softmax(1)");
  right("x): e = x.clamp(-10, 10).exp(); return e / e.sum(1, keepdim=True)");
  wrong("x): return x.softmax(1)");

  problem("return [rand(1 << 20), rand(1 << 20)]", "x, y): return ((x - y) ** 2).mean()");
  right("x, y): return ((x - y) ** 2).view(1024, -1).mean(1).mean()");
  wrong("x, y): return ((x - y)[:-1024] ** 2).mean()");

  problem("return [rand(1024, 512).bfloat16(), torch.randint(512, [1024])]",
          "x, labels): return F.cross_entropy(x, labels)");
  right("x, labels): return F.cross_entropy(x.float(), labels).bfloat16()");
  wrong("x, labels): return F.cross_entropy(x[:512], labels[:512])");
  wrong("x, labels): return F.cross_entropy(x[::2], labels[::2])");
  wrong("x, labels): return x.float().logsumexp(1).mean().bfloat16()");

  for (const char* inputs :
       {"torch.manual_seed(3); return [randn(64, 64)]",
        "return [randn(64, 64, generator=torch.Generator().manual_seed(3))]",
        "import random; draws = random.Random(3); return [torch.tensor([[draws.gauss(0, 1) for _ in range(999)]])]",
        "import numpy; return [torch.from_numpy(numpy.random.default_rng(3).normal(size=(64, 64)))]"}) {
    problem(inputs, "x): return x.cumsum(1)");
    right("x): return x.cumsum(1)");
    wrong("x):\nself.first = getattr(self, 'first', x.sign())\nreturn (x.abs() * self.first).cumsum(1)");
  }
  judge();
}

TEST_F(StrictData, AProblemOnWhichAFixedAnswerPassesIsMadeCheckableOrSkipped) {
  problem("return [rand(64, 64)]", "x): return 1 + 1e-5 * x");
  right("x): return torch.addcmul(torch.ones_like(x), x, torch.full_like(x, 1e-5))");
  wrong("x): return torch.ones_like(x)");
  problem("return [rand(64, 64)]", "x): return (x * 1e5 + 40).tanh()");
  right("x): return (x * 1e5 + 40).tanh()");
  wrong("x): return torch.ones_like(x)");
  problem("return [torch.arange(4096.0).view(64, 64)]", "x): return x.T");
  right("x): return x.T");
  wrong("x): return torch.arange(4096.0, device=x.device).view(64, 64).T");
  problem("return [randn(16, 999).softmax(1).bfloat16()]", "x): return x.softmax(1)");
  right("x): return x.float().softmax(1).bfloat16()");
  wrong("x): return torch.full_like(x, 1 / 999)");
  for (const char* constant : {"x): return x.clamp(2, 2)", "x): return F.layer_norm(x, [64]).mean(1)"}) {
    problem("return [rand(64, 64)]", constant);
    gets("skipped: The problem cannot tell a right submission from a wrong one", constant);
  }
  judge();
}

TEST_F(StrictData, ZeroPointsThatAreAllEqualCannotBeLeftOut) {
  problem("return [torch.randint(16, [64, 64], dtype=torch.uint8), torch.full([64], 8, dtype=torch.uint8)]",
          "q, zeros): return q.float() - zeros.float()");
  right("q, zeros): return (q.int() - zeros.int()).float()");
  wrong("q, zeros): return q.float() - 8");
  judge();
}

TEST_F(StrictData, AuditNamesTheWeightsAndOutputsThatAnEntryCouldLeaveOut) {
  problem("return [rand(64, 64)]", "x): return self.norm(self.layer(x)), x.isinf().any()",
          "self.layer = nn.Linear(64, 64); self.norm = nn.LayerNorm(64)");
  const Result result = opjudge({"audit", file_});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("leaves them out passes: norm.weight, norm.bias\n"));
  EXPECT_THAT(result.out, HasSubstr("stores them passes: output_1\n"));
}

TEST_F(StrictData, TheUsualSlipsOfATiledKernelAreRefused) {
  problem("return [randn(16, 100003)]", "x): return x.amax(1)");
  right("x): return torch.maximum(x[:, :100000].amax(1), x[:, 100000:].amax(1))");
  wrong("x): return x[:, :100000].amax(1)");
  gets("wrong_answer", "x): return x[:, 1:].amax(1)", {{"seed", "1"}});
  wrong("x): return x.amax(1).clamp(min=0)");
  problem("return [rand(4, 50001, 3)]", "x): return x.argmin(1)");
  wrong("x): return x[:, :-1].argmin(1)");
  problem("return [randn(1000003)]", "x): return x.min()");
  wrong("x): return x[:-1].min()");
  wrong("x): return x.min().clamp(max=0)");
  problem("return [randn(1 << 16).index_fill(0, torch.tensor([7]), 0)]", "x): return x.max()");
  wrong("x): return x.max().clamp(min=0)");

  problem("return [randn(512, 512)]", "x): return F.pad(x, (1, 1, 1, 1))");
  const std::string inside = "\npadded[1:-1, 1:-1] = x\nreturn padded";
  wrong("x):\npadded = x.new_empty(514, 514)" + inside);
  right("x):\npadded = self.__dict__.setdefault('padded', x.new_zeros(514, 514))" + inside);
  judge();
}

// As a CUDA graph does that has captured its argument.
TEST_F(StrictData, AnEntryThatKeepsAnInputsAddressIsRefused) {
  for (const std::string result : {".relu()", ".square().mean()"}) {
    problem("return [randn(256, 1024)]", "x): return x" + result);
    wrong("x): return self.__dict__.setdefault('first', x)" + result);
    right("x): return self.__dict__.setdefault(str(x.data_ptr()), x)" + result);
  }
  judge();
}

TEST_F(StrictData, AnInputsIdSaysNothingOfItsDataUnlessTheEntryHoldsTheInput) {
  problem("return [randn(64, 256)]", "x): return x.relu()", "self.key = self.others = None");
  // Python's allocator then has other places for the next input than that of the last one.
  const std::string frees_tensors =
      "x):\nself.others = self.others or [[torch.empty(0) for _ in range(400)] for _ in range(100)]\n"
      "self.others.insert(0, self.others.pop()[::2])\n";
  wrong(frees_tensors + "if self.key != id(x): self.key, self.out = id(x), x.relu()\nreturn self.out");
  // The runner looks in on a long call, and must not keep its variables.
  wrong(
      "x):\nimport time; time.sleep(0.3)\nif self.key != id(x): self.key, self.out = id(x), x.relu()"
      "\nreturn self.out");
  right("x):\nif self.key is not x: self.key, self.out = x, x.relu()\nreturn self.out");
  right("x):\nif not hasattr(x, 'out'): x.out = x.relu()\nreturn x.out");
  right(
      "x):\nimport weakref\nif not self.key or self.key() is not x: self.key, self.out = weakref.ref(x), x.relu()"
      "\nreturn self.out");
  right("x): return x.t_().relu().t()");
  judge();
}

TEST_F(StrictData, AnInputsVersionTellsOfNewDataAtTheSameAddress) {
  problem("return [randn(64, 256)]", "x): return x.relu()", "self.kept = {}");
  const std::string cached = "return self.kept.setdefault(key, (x, x.relu()))[1]";
  right("x):\nkey = x.data_ptr(), x._version\n" + cached);
  wrong("x):\nkey = x.data_ptr()\n" + cached);
  judge();
}

}  // namespace
}  // namespace opjudge::testing
