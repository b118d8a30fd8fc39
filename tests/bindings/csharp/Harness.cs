using System;
using System.Linq;
using System.Reflection;

namespace Rondel.Tests
{
    internal sealed partial class BindingTests
    {
        /// <summary>Runs all the tests but those that are named.</summary>
        private static int Main(string[] leftOut)
        {
            MethodInfo[] tests = typeof(BindingTests).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly)
                .Where(method => method.Name != nameof(Dispose) && !leftOut.Contains(method.Name)).ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                using var fixture = new BindingTests();
                try { test.Invoke(fixture, null); }
                catch (TargetInvocationException thrown)
                {
                    Console.WriteLine($"FAIL {test.Name}: {thrown.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static void Equal<T>(T expected, T actual)
        {
            if (!Equals(expected, actual)) throw new InvalidOperationException($"expected {expected}, but it is {actual}");
        }

        private static T Throws<T>(string words, Action action) where T : Exception
        {
            try { action(); }
            catch (T thrown) when (thrown.Message.Contains(words)) { return thrown; }
            throw new InvalidOperationException($"expected {typeof(T).Name}, but nothing was thrown");
        }

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            GC.Collect();
        }

        /// <summary>The bytes that a thousand calls allocate, after a first one.</summary>
        private static long GarbageOf(Action action)
        {
            action();
            GC.GetAllocatedBytesForCurrentThread(); // On Mono, its own first call allocates.
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int count = 0; count < 1000; count++) action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
