using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Rondel.Tests
{
    /// <summary>What ward.json has.</summary>
    internal struct Ward : IComponent<Ward>
    {
        public bool Lit;
        public double Charge;
        public Handle Last;
        public double Hits;

        public void Describe(Spec<Ward> spec)
        {
            spec.Field("charge", ref Charge, 20, new() { Min = 0 });
            spec.Field("hits", ref Hits);
            spec.Field("lit", ref Lit, true);
            spec.Field("last", ref Last);
            spec.Field("element", FieldType.Text, "ice");
            spec.On("damaged", (ref Ward ward, Event hit) => ward.Soak(hit), priority: 300);
            spec.Every(1, (ref Ward ward, Entity holder) => ward.Charge += holder.World.Roll(1, 4));
            spec.Modifier("Armor.reduction", (in Ward ward, Modifying stat) => stat.Add(ward.Charge / 8));
        }

        private void Soak(Event hit)
        {
            if (hit["element"].Text == hit.Self["Ward.element"].Text) return;
            double soaked = Math.Min(Charge, hit["amount"].Number / 2);
            hit["amount"] = hit["amount"].Number - soaked;
            Charge -= soaked;
            (Hits, Last, Lit) = (Hits + 1, hit["source"].Entity.Handle, Charge > 0);
        }
    }

    internal struct Tally : IComponent<Tally>
    {
        public int Count;
        public float Share;

        public void Describe(Spec<Tally> spec)
        {
            Share = 0.5f;
            spec.Name("Score");
            spec.Field("count", ref Count, 3);
            spec.Field("share", ref Share);
            spec.Every("share", (ref Tally tally, Entity _) => tally.Count++);
        }
    }

    internal struct Moody : IComponent<Moody>
    {
        public readonly void Describe(Spec<Moody> spec) => spec.On("damaged", (ref Moody _, Event _) => throw new TimeoutException("sulking"));
    }

    /// <summary>It runs whatever a test gives it.</summary>
    internal struct Box : IComponent<Box>
    {
        internal static Handler<Box> Poked;
        internal static StatModifier<Box> Modifies;
        internal static string Keyword = "poke";

        public double Cap, Pool;
        public float Share;

        public void Describe(Spec<Box> spec)
        {
            spec.Field("cap", ref Cap, 50, new() { Min = 0, Max = 100 });
            spec.Field("pool", ref Pool, 10, new() { Min = 0, AtMost = "cap" });
            spec.Field("share", ref Share, 0.1f, new() { Max = 0.1 });
            spec.On(Keyword, (ref Box box, Event poke) => Poked(ref box, poke));
            spec.Modifier("Life.max", (in Box box, Modifying stat) => Modifies?.Invoke(box, stat));
        }
    }

    internal struct Stray : IComponent<Stray>
    {
        private static double shared;

        public readonly void Describe(Spec<Stray> spec) => spec.Field("shared", ref shared);
    }

    internal sealed partial class BindingTests
    {
        public static void AComponentHasTheHashesOfItsTwinInJson()
        {
            using Library ours = WardedLibrary(), twin = Library.Load("ward.json", "warded.json");
            Equal(string.Join(",", HashesOfADuel(twin, ours)), string.Join(",", HashesOfADuel(ours, twin)));
        }

        public static void AHitThroughAComponentMakesNoGarbage()
        {
            using Library own = Library.Load(new LoadOptions { Files = { ["a.json"] = Bytes("{'prefabs': {'mage': {'components': {'Life': {}, 'Armor': {}, 'Ward': {}}}}}") } }.Add<Ward>());
            using var stage = new World(own);
            Entity mage = stage.Spawn(own.Prefab("mage"));
            (Keyword hit, Parameter points) = (own.Keyword("damaged"), own.Parameter("damaged.amount"));
            Equal(0, GarbageOf(() => mage.Dispatch(hit, points.Is(0.01))));
            Equal((true, false, 1001.0), (mage.Has<Ward>(), stage.WorldEntity.Has<Ward>(), mage.Read<Ward>().Hits));
        }

        public static void AComponentMayHaveWholeNumbersFloatsAndAnotherName()
        {
            using Library own = Library.Load(new LoadOptions().Add<Tally>(), "units.json");
            using World stage = new World(own), later = new World(own);
            Entity unit = stage.Spawn(own.Prefab("orc"), own.Field("Score.share").Is(0.25));
            stage.Advance(1);
            later.Load(stage.Save());
            Equal((7, 0.25f), (later.Entity(unit.Handle).Read<Tally>().Count, unit.Read<Tally>().Share));
            Throws<RondelException>("whole", () => unit["Score.count"] = 1.5);
        }

        public static void AHandlersWritesKeepToTheirRanges()
        {
            using Library own = Library.Load(new LoadOptions().Add<Box>(), "units.json");
            using var stage = new World(own);
            Entity unit = stage.Spawn(stage.Prefab("orc"), stage.Field("Box.cap").Is(50));
            (double, double) After(Handler<Box> write)
            {
                Box.Poked = write;
                unit.Dispatch(stage.Keyword("poke"));
                return (unit.Read<Box>().Cap, unit.Read<Box>().Pool);
            }
            Equal((50.0, 50.0), After((ref Box box, Event _) => box.Pool += 500));
            Equal((20.0, 20.0), After((ref Box box, Event _) => box.Cap = 20));
            Equal((100.0, 0.0), After((ref Box box, Event _) => (box.Cap, box.Pool) = (500, -500)));
            Throws<RondelException>("given cap a number that is not finite", () => After((ref Box box, Event _) => box.Cap /= box.Pool));
            Equal(100, unit["Box.cap"].Number);
            unit["Box.share"] = unit["Box.share"];
        }

        public static void AModifierChangesNothingAndAKeywordsSlipIsRefused()
        {
            Box.Keyword = "damagd";
            Throws<RondelException>("did you mean \"damaged\"", () => Library.Load(new LoadOptions().Add<Box>(), "units.json"));
            Library.Load(new LoadOptions { Files = { ["a.rules"] = Bytes("event damagd { depth = 1 }") } }.Add<Box>()).Dispose();
            Box.Keyword = "poke";
            using Library own = Library.Load(new LoadOptions().Add<Box>(), "units.json");
            foreach (Action<Entity> change in new Action<Entity>[]
                { one => one.World.Roll(1, 6), one => one.Destroy(), one => one["Life.health"] = 1, one => one.Dispatch(own.Keyword("damaged")) })
            {
                using var stage = new World(own);
                Box.Modifies = (in Box _, Modifying stat) => change(stat.Holder);
                Throws<RondelException>("cannot change the world", () => stage.Spawn(own.Prefab("orc"), own.Field("Box.cap").Is(50)));
            }
            Box.Modifies = null;
        }

        public void TheFirstExceptionComesOutOfItsOwnCall()
        {
            orc.Listen(damaged, _ =>
            {
                knight.Queue(damaged, amount.Is(1));
                throw new FormatException("first");
            });
            bool isOwn = false;
            knight.Listen(damaged, _ =>
            {
                isOwn = Throws<RondelException>("at least 0", () => knight[health] = -4) != null;
                throw new TimeoutException("second");
            });
            Throws<FormatException>("first", () => orc.Dispatch(damaged, amount.Is(1)));
            Equal(true, isOwn);
        }

        public void AComponentsMistakesComeOutAsExceptions()
        {
            Throws<ArgumentException>("must be a member of the Stray", () => new LoadOptions().Add<Stray>());
            Throws<RondelException>("a name of its own", () => Library.Load(new LoadOptions().Add<Moody>().Add<Moody>(), "units.json"));
            Throws<ArgumentException>("DateTime", () => new LoadOptions().AddFunction("now", () => DateTime.Now));
            using Library own = Library.Load(new LoadOptions().Add<Moody>(), "units.json");
            using var stage = new World(own);
            Entity sulker = stage.Spawn(own.Prefab("orc"));
            sulker.Attach(own.Component("Moody"));
            Throws<TimeoutException>("sulking", () => sulker.Dispatch(own.Keyword("damaged")));
            Throws<RondelException>("Moody", () => stage.WorldEntity.Read<Moody>());
            Throws<RondelException>("Moody", () => knight.Has<Moody>());
        }

        public static void AScenarioCallsFunctionsOfEveryKindOfValue()
        {
            var said = new List<string>();
            var options = new LoadOptions
            {
                Files =
                {
                    ["a.json"] = Bytes("{'prefabs': {'orc': {'components': {'Life': {}}}}}"),
                    ["test.json"] = Bytes("{'include': ['a.json'], 'steps': [{'spawn': 'orc', 'as': 'a'}, {'do': 'say(title(a, true), total([1, 2]))'}]}"),
                },
            };
            options.AddFunction("title", (Entity unit, bool isLoud) => unit.PrefabName + (isLoud ? "!" : ""))
                .AddFunction("total", (double[] numbers) => numbers.Sum()).AddFunction("say", (string words, int times) => said.Add(words + times));
            using Library own = Library.Load(options, "a.json");
            Equal((true, "orc!3"), (own.Replay("test.json").Passed, said[0]));
        }

        private static byte[] Bytes(string json) => Encoding.UTF8.GetBytes(json.Replace('\'', '"'));

        private static Library WardedLibrary() => Library.Load(new LoadOptions().Add<Ward>().AddFunction("halved", (double n) => n / 2, pure: true), "warded.json");

        /// <summary>After a preview, a hit, some time, a save that the other library opens, and a match with wrong guesses.</summary>
        private static List<ulong> HashesOfADuel(Library own, Library other)
        {
            using World stage = new World(own), later = new World(other);
            Entity mage = stage.Spawn(own.Prefab("mage")), imp = stage.Spawn(own.Prefab("imp"));
            Parameter lost = own.Parameter("damaged.dealt");
            double Strike(double points) =>
                mage.Dispatch(own.Keyword("damaged"), own.Parameter("damaged.amount").Is(points), own.Parameter("damaged.source").Is(imp), lost)[lost].Number;

            var hashes = new List<ulong> { stage.Hash() };
            Equal((18.5, hashes[0], 18.5), (stage.Preview(() => Strike(40)), stage.Hash(), Strike(40)));
            hashes.Add(stage.Hash());
            stage.Advance(3);
            later.Load(stage.Save());
            Equal(stage.Hash(), later.Hash());
            hashes.Add(stage.Hash());

            using var match = new Rollback<byte>(stage, (played, inputs) => { Strike(inputs[0] + inputs[1]); played.Update(0.5); }, selfCheck: true);
            for (byte frame = 0; frame < 6; frame++)
            {
                match.Give(0, frame, frame);
                match.Advance();
            }
            hashes.Add(stage.Hash());
            for (byte frame = 0; frame < 6; frame++) match.Give(1, frame, frame);
            match.CatchUp();
            hashes.Add(stage.Hash());
            Equal((5, 7.0), (hashes.Distinct().Count(), mage["Ward.hits"].Number));
            return hashes;
        }
    }
}
