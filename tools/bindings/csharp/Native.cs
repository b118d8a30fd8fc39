using System;
using System.Runtime.InteropServices;

namespace Rondel
{
    /// <summary>
    /// rondel.h, as it is. Every type is blittable, so a call needs no marshalling: a C bool is a byte, text is a
    /// pointer to UTF-8, and an id is its one number.
    /// </summary>
    internal static unsafe class Native
    {
        // Unity's players for iOS and for the web load no library, and have it linked in.
#if RONDEL_STATIC || ((UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR)
        private const string Name = "__Internal";
#else
        private const string Name = "rondel_c";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Explicit, Size = 16)]
        internal struct Value
        {
            [FieldOffset(0)] public ValueKind Kind;
            [FieldOffset(4)] public uint Count;
            [FieldOffset(8)] public byte Flag;
            [FieldOffset(8)] public long Bits;
            [FieldOffset(8)] public IntPtr Pointer;

            /// <summary>Whether it points to nothing.</summary>
            public readonly bool IsPlain => Kind <= ValueKind.Number || Kind == ValueKind.Entity;
        }

        internal enum Type { None, Number, Float, Int32, Flag, Entity, Text, Prefab, Numbers, Texts, Entities, Map }

#pragma warning disable CS0649 // The library fills some of these.
        /// <summary>A RondelSetting or a RondelArgument.</summary>
        internal struct Entry { public ulong Id; public Value Value; }
        internal struct File { public IntPtr Path, Bytes; public nuint Size; }
        internal struct LoadOptions { public File* Files; public nuint FileCount; public byte Strict; public ComponentSpec* Components; public nuint ComponentCount; public FunctionSpec* Functions; public nuint FunctionCount; public IntPtr Release, ReleaseContext; }
        internal struct WorldOptions { public ulong Seed; public uint Capacity; public IntPtr OnError, Context; }
        internal struct SpawnOptions { public Handle Parent; public Entry* Settings; public nuint SettingCount; }
        internal struct Modifier { public Handle Holder; public IntPtr Component, Term; public double Amount; public byte Counts; }
        internal struct Event { public ulong Id, World; public Handle Self, Subject; }
        internal struct ListenerOptions { public int Priority; public Scope Of; public IntPtr As; public byte Always; public IntPtr Release; }
        internal struct Listener { public ulong Id; public Handle Entity; public ulong Keyword; }
        internal struct Replay { public byte Passed; public ulong Hash; public IntPtr Report; }
        internal struct Diagnostic { public IntPtr File; public uint Line, Column; public Severity Severity; public IntPtr Message; }
        internal struct Info { public IntPtr Name, Doc; public Value Initial; public double Min, Max; public Value Choices; }
        internal struct FieldSpec { public IntPtr Name; public Type Type; public nuint Offset; public Value Initial, Min, Max; public IntPtr AtMost, Follows; public Value Choices, Was; public byte Required, PlayOwns; public IntPtr Doc; }
        internal struct HandlerSpec { public IntPtr Keyword, Run, Context; public int Priority; public Scope Of; public IntPtr As; public byte Always; public double Every; public IntPtr EveryField; }
        internal struct Modifying { public ulong World; public Handle Holder, Subject; }
        internal struct ModifierSpec { public IntPtr Stat, Run, Context; public Scope Of; }
        internal struct ComponentSpec { public IntPtr Name; public nuint Size; public FieldSpec* Fields; public nuint FieldCount; public HandlerSpec* Handlers; public nuint HandlerCount; public ModifierSpec* Modifiers; public nuint ModifierCount; public Value Was; public byte Local; public IntPtr Doc; }
        internal struct Call { public ulong World; public Value* Arguments; public nuint ArgumentCount; }
        internal struct FunctionSpec { public IntPtr Name, Run, Context; public Type* Parameters; public nuint ParameterCount; public Type Result; public byte Pure; public IntPtr Doc; }
        internal struct Turnover { public Handle* Went, Came; public nuint WentCount, CameCount; }
        internal struct Bytes { public byte* First; public nuint Size; }
        internal struct Cue { public int Frame; public double Time; public Handle Subject; public Value Values; public byte Stopped, Cancelled; }
        internal struct CueSpec { public ulong Keyword; public IntPtr Run, Context, Release; public byte Waits; }
        internal struct PublisherOptions { public IntPtr Sees, Context, Release; public ulong* Events; public nuint EventCount; }
        internal struct MatchOptions { public IntPtr Step, Context, Release; public nuint InputSize; public int Players, Window, History; public byte Waits, SelfCheck; }
        internal struct Progress { public int Frame, Confirmed; }
#pragma warning restore CS0649

        [DllImport(Name, CallingConvention = C)] internal static extern IntPtr rondelError();
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelErrorDiagnostics(Diagnostic* diagnostics, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAddTerm(ulong world, IntPtr term, double amount);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSetModifierKey(ulong world, Value key);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReturn(ulong world, Value result);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLoadLibrary(IntPtr* paths, nuint pathCount, LoadOptions* options, ulong* library);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeLibrary(ulong library);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWarnings(ulong library, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWarningDiagnostics(ulong library, Diagnostic* diagnostics, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFingerprint(ulong library, ulong* fingerprint);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFilesChanged(ulong library, byte* changed);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReload(ulong library, LoadOptions* options);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindPrefab(ulong library, IntPtr name, ulong* prefab);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindComponent(ulong library, IntPtr name, ulong* component);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindKeyword(ulong library, IntPtr name, ulong* keyword);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindField(ulong library, IntPtr name, ulong* field);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFindParameter(ulong library, IntPtr name, ulong* parameter);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPrefabs(ulong library, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelComponents(ulong library, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelKeywords(ulong library, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFields(ulong library, ulong component, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelParameters(ulong library, ulong keyword, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelInfo(ulong library, ulong id, Info* info);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCreateWorld(ulong library, WorldOptions* options, ulong* world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeWorld(ulong world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLibraryOf(ulong world, ulong* library);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRefresh(ulong world, IntPtr* notes);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelUpdate(ulong world, double dt);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAdvance(ulong world, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTime(ulong world, double* seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelHash(ulong world, ulong* hash);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRoll(ulong world, int count, int sides, long* sum);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRollChance(ulong world, double probability, byte* happens);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelIsPreviewing(ulong world, byte* isPreviewing);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelNote(ulong world, IntPtr text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWorldEntity(ulong world, Handle* entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEntities(ulong world, Handle* entities, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEntitiesWith(ulong world, ulong component, Handle* entities, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReadAll(ulong world, ulong field, Handle* entities, Value* values, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelOnTurnover(ulong world, IntPtr callback, IntPtr context, IntPtr release);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSpawn(ulong world, ulong prefab, SpawnOptions* options, Handle* entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCopy(ulong world, ulong from, Handle original, Handle parent, Handle* twin);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDestroy(ulong world, Handle entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDestroyAfter(ulong world, Handle entity, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTimeLeft(ulong world, Handle entity, double* seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelIsAlive(ulong world, Handle entity);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPrefabName(ulong world, Handle entity, IntPtr* name);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelHas(ulong world, Handle entity, ulong component, byte* has);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelComponentsOf(ulong world, Handle entity, ulong* ids, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReadComponent(ulong world, Handle entity, ulong component, void* into, nuint size);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAttach(ulong world, Handle entity, ulong component, Entry* settings, nuint count, double seconds);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRemove(ulong world, Handle entity, ulong component);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRead(ulong world, Handle entity, ulong field, Value* value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelWrite(ulong world, Handle entity, ulong field, Value value);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelParent(ulong world, Handle entity, Handle* parent);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSetParent(ulong world, Handle entity, Handle parent);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelChildren(ulong world, Handle entity, Handle* children, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelChild(ulong world, Handle entity, IntPtr role, Handle* child);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelExplain(ulong world, Handle entity, ulong field, double* @base, Modifier* modifiers, nuint capacity, nuint* count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelApply(ulong world, Handle target, ulong prefab, Handle source, Handle* effect);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEffects(ulong world, Handle entity, IntPtr tag, Handle* effects, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelDispatch(ulong world, Handle entity, ulong keyword, Entry* arguments, nuint count, IntPtr* stoppedBy);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelQueue(ulong world, Handle entity, ulong keyword, Entry* arguments, nuint count);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEventRead(Event running, ulong parameter, Value* value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEventWrite(Event running, ulong parameter, Value value);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStopEvent(Event running);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelListenByPointer(ulong world, Handle entity, ulong keyword, IntPtr callback, IntPtr context, ListenerOptions* options, Listener* listener);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelUnlisten(ulong world, Listener listener);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPreview(ulong world, IntPtr body, IntPtr context);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelOdds(ulong world, IntPtr body, IntPtr context, Chance* chances, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSave(ulong world, Value names, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLoad(ulong world, IntPtr text, byte rebase, Value* names);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelSaveEntity(ulong world, Handle entity, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelLoadEntity(ulong world, IntPtr text, byte rebase, Handle* twin);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelTakeSnapshot(ulong world, ulong* snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelRestore(ulong world, ulong snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeSnapshot(ulong snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStartTrace(ulong world, byte explain);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEndTrace(ulong world, IntPtr* text);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStartRecording(ulong world);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEndRecording(ulong world, IntPtr* json, IntPtr* cut);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReplay(IntPtr path, LoadOptions* options, Replay* replay);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelReplayWith(ulong library, IntPtr path, LoadOptions* options, Replay* replay);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCreatePublisher(ulong world, PublisherOptions* options, ulong* publisher);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreePublisher(ulong publisher);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPacket(ulong publisher, Bytes* packet);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAcknowledge(ulong publisher, byte* receipt, nuint size);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCreateMirror(ulong world, ulong* mirror);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeMirror(ulong mirror);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelApplyPacket(ulong mirror, byte* packet, nuint size, Bytes* receipt);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelMirrorCue(ulong mirror, CueSpec* cue);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCreateMatch(ulong world, MatchOptions* options, ulong* match);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFreeMatch(ulong match);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelGiveInput(ulong match, int player, int frame, void* input, nuint size);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelCatchUp(ulong match);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelAdvanceMatch(ulong match, byte* played);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelProgress(ulong match, Progress* progress);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFrameHash(ulong match, int frame, ulong* hash);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelFrameSnapshot(ulong match, int frame, ulong* snapshot);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelMatchCue(ulong match, CueSpec* cue);

        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelStartInspector(ulong world, int port, byte allowEdits, IntPtr* address);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelPollInspector(ulong world, byte* plays);
        [DllImport(Name, CallingConvention = C)] internal static extern byte rondelEndInspector(ulong world);
    }
}
